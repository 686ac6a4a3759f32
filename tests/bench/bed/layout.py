"""Which hosts there are, and which network group each is in."""

import re
from dataclasses import dataclass

# One /24 subnet holds the hosts and mpirun.
MAX_HOSTS = 250


@dataclass(frozen=True)
class Host:
    index: int
    group: int

    @property
    def name(self) -> str:
        return f"host{self.index}"


@dataclass(frozen=True)
class Layout:
    """Ranks fill the hosts in order."""

    hosts_per_group: tuple[int, ...]
    ranks_per_host: int = 1
    interleaved: bool = False
    groups_per_pod: tuple[int, ...] = ()  # a second level, if there is one
    counts_pods: bool = False  # their uplinks are the counted ones

    @property
    def ranks_per_group(self) -> list[int]:
        return [hosts * self.ranks_per_host for hosts in self.hosts_per_group]

    @property
    def pod_of_group(self) -> list[int]:
        return [pod for pod, groups in enumerate(self.groups_per_pod) for _ in range(groups)]

    @property
    def ranks_per_counted_cluster(self) -> list[int]:
        if not self.counts_pods:
            return self.ranks_per_group
        pairs = list(zip(self.pod_of_group, self.ranks_per_group))
        return [sum(ranks for own, ranks in pairs if own == pod)
                for pod in range(len(self.groups_per_pod))]

    @property
    def ranks(self) -> int:
        return sum(self.ranks_per_group)

    @property
    def hosts(self) -> list[Host]:
        seats = [(group, seat) for group, hosts in enumerate(self.hosts_per_group)
                 for seat in range(hosts)]
        if self.interleaved:
            seats.sort(key=lambda place: place[1])
        return [Host(index, group) for index, (group, _) in enumerate(seats)]

    def topology(self) -> str:
        """The text of a coll_bine_topology_file."""
        pods = [f" pod{pod}" for pod in self.pod_of_group] or [""] * len(self.hosts_per_group)
        return "".join(f"{host.name} group{host.group}{pods[host.group]}\n" for host in self.hosts)

    def __str__(self) -> str:
        return "/".join("+".join(map(str, sizes))
                        for sizes in (self.hosts_per_group, self.groups_per_pod) if sizes)


def parse_groups(text: str) -> tuple[int, ...]:
    if not re.fullmatch(r"[1-9][0-9]*(\+[1-9][0-9]*)*", text):
        raise ValueError("expected the hosts in each group, such as 3+5+6+2")
    groups = tuple(int(hosts) for hosts in text.split("+"))
    if sum(groups) > MAX_HOSTS:
        raise ValueError(f"the bed has room for {MAX_HOSTS} hosts")
    return groups
