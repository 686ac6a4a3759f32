r"""Builds the bed's network, from inside its namespaces.

    host0  host1  host2     host3  host4      a network namespace each
       \     |     /           \    /
          group0               group1         bridges
             | up0                | up1       one veth pair each, shaped at both ends
             | down0              | down1
             +------- core -------+           a bridge, with mpirun's address

With a second level, the groups' uplinks end at the bridges of their pods, which have such uplinks.

In slow motion, a host's own link is shaped too, and is a pair of tap devices that delay.c joins.
"""

import re
import subprocess
from pathlib import Path

from bed.bounds import Traffic
from bed.isolation import PRIVATE_DIR, Unavailable, set_up
from bed.layout import Layout

SUBNET = "10.77.0.0/24"
MTU = 9000
# mpirun's place in the subnet; host i has i + 1.
CORE_STATION = 254
SYSFS = PRIVATE_DIR / "sys"

# A fabric of 100 Gbit/s and 1 us, a thousand times slower. A frame passes two hosts' links.
SLOW_HOST_RATE = 100_000_000
SLOW_UPLINK_RATE = 200_000_000
SLOW_LINK_MICROSECONDS = 500
SLOW_MTU = 4000


def parse_rate(text: str) -> int:
    """Bits per second, from tc's notation."""
    match = re.fullmatch(r"([1-9][0-9]*)([kmg])bit", text.lower())
    if match is None:
        raise ValueError("expected a rate such as 500kbit, 100mbit or 1gbit")
    return int(match[1]) * {"k": 10**3, "m": 10**6, "g": 10**9}[match[2]]


def address(station: int) -> str:
    return f"10.77.0.{station}"


def hardware_address(station: int) -> str:
    return f"02:00:00:00:00:{station:02x}"


def bring_up(device: str, settings: str = "", mtu: int = MTU) -> list[str]:
    # Without an IPv6 address a link sends nothing of its own accord.
    return [f"link set dev {device} mtu {mtu} addrgenmode none {settings}",
            f"link set dev {device} up"]


def join_subnet(device: str, station: int, stations: list[int], mtu: int) -> list[str]:
    # Fixed neighbours keep ARP off the uplinks, and out of a table that all namespaces share.
    return ["link set lo up",
            *bring_up(device, f"address {hardware_address(station)}", mtu),
            f"address add {address(station)}/24 dev {device}",
            *(f"neighbour add {address(other)} lladdr {hardware_address(other)} dev {device}"
              for other in stations if other != station)]


def run_batch(*command: str, lines: list[str]) -> None:
    set_up(*command, "-batch", "-", script="".join(f"{line}\n" for line in lines))


def uplink_ends(layout: Layout, of_pods: bool) -> list[str]:
    count = len(layout.groups_per_pod if of_pods else layout.hosts_per_group)
    return [f"{'pod' * of_pods}{end}{number}" for number in range(count) for end in ("up", "down")]


def add_switch(name: str, ends: list[str], parent: str) -> list[str]:
    up, down = ends
    return [f"link add name {name} type bridge mcast_snooping 0",
            f"link add name {up} type veth peer name {down}",
            *bring_up(name), *bring_up(up, f"master {name}"), *bring_up(down, f"master {parent}")]


def set_rate(layout: Layout, bits_per_second: int) -> None:
    # Above 1 Gbit/s, a bucket of 10 KiB would run empty before the kernel's timer refills it.
    burst = max(10 << 10, bits_per_second // 100_000)
    run_batch("tc", lines=[f"qdisc replace dev {end} root tbf rate {bits_per_second}bit "
                           f"burst {burst} limit 16m"
                           for end in uplink_ends(layout, False) + uplink_ends(layout, True)])


def start_wires(layout: Layout, delay_program: Path) -> None:
    """The process ends with the bed."""
    taps = [name for host in layout.hosts for name in (host.name, f"wire{host.index}")]
    wires = subprocess.Popen([delay_program, str(SLOW_LINK_MICROSECONDS), *taps], text=True,
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert wires.stdout is not None
    answer = wires.stdout.readline().strip()
    if answer != "ready":
        raise Unavailable(answer)


def slow_down_hosts(layout: Layout) -> None:
    shaper = f"root tbf rate {SLOW_HOST_RATE}bit burst 5k limit 16m"
    run_batch("tc", lines=[f"qdisc replace dev {host.name} {shaper}" for host in layout.hosts])
    for host in layout.hosts:
        run_batch("nsenter", f"--net=/run/netns/{host.name}", "tc",
                  lines=[f"qdisc replace dev eth0 {shaper}"])


def build(layout: Layout, bits_per_second: int, delay_program: Path | None = None) -> None:
    """With a delay program, the bed is in slow motion."""
    mtu = SLOW_MTU if delay_program else MTU
    if delay_program:
        start_wires(layout, delay_program)
    stations = [host.index + 1 for host in layout.hosts] + [CORE_STATION]
    lines = ["link add core type bridge mcast_snooping 0",
             *join_subnet("core", CORE_STATION, stations, mtu)]
    for pod in range(len(layout.groups_per_pod)):
        lines += add_switch(f"pod{pod}", uplink_ends(layout, True)[2 * pod:][:2], "core")
    for group in range(len(layout.hosts_per_group)):
        lines += add_switch(f"group{group}", uplink_ends(layout, False)[2 * group:][:2],
                            f"pod{layout.pod_of_group[group]}" if layout.groups_per_pod else "core")
    for host in layout.hosts:
        lines += [f"netns add {host.name}",
                  f"link set dev wire{host.index} netns {host.name} name eth0" if delay_program
                  else f"link add {host.name} type veth peer name eth0 netns {host.name}",
                  *bring_up(host.name, f"master group{host.group}", mtu)]
    run_batch("ip", lines=lines)
    for host in layout.hosts:
        run_batch("nsenter", f"--net=/run/netns/{host.name}", "ip",
                  lines=join_subnet("eth0", host.index + 1, stations, mtu))
    if delay_program:
        slow_down_hosts(layout)
    set_rate(layout, bits_per_second)
    # A sysfs shows the links of the namespace that mounted it, so every host can read these.
    SYSFS.mkdir()
    set_up("mount", "--no-mtab", "-t", "sysfs", "-o", "ro", "sysfs", str(SYSFS))


def counter_files(layout: Layout) -> list[Path]:
    """The bytes sent so far, for each direction of each counted uplink."""
    return [SYSFS / "class/net" / end / "statistics/tx_bytes"
            for end in uplink_ends(layout, layout.counts_pods)]


def traffic_from_counters(counted_sum: float, counted_max: float) -> Traffic:
    # A byte between groups goes up one uplink and down another.
    return Traffic(counted_sum / 2, counted_max)


def read_counters(layout: Layout) -> list[int]:
    return [int(path.read_text()) for path in counter_files(layout)]
