"""The parsers of host lists, topology files, grids and layouts."""

import pytest

import harness


@pytest.fixture
def parse(program):
    """The words that parse_site prints, joined by spaces."""
    return lambda *words: " ".join(harness.run(program("unit/parse_site"), *words).stdout.split())


@pytest.fixture
def complaint(program):
    def run(*words):
        job = harness.run(program("unit/parse_site"), *words, check=False)
        assert (job.returncode, job.stdout) == (1, ""), str(job)
        return job.stderr
    return run


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "topology"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path
    return save


@pytest.mark.parametrize("text, names", [
    ("a", "a"),
    ("a,b c", "a b c"),
    ("n[8-11]", "n8 n9 n10 n11"),
    ("n[08-10, 003],m", "n08 n09 n10 n003 m"),
    ("r[1-2]n[0,5]-ib.lan", "r1n0-ib.lan r1n5-ib.lan r2n0-ib.lan r2n5-ib.lan"),
])
def test_host_lists(parse, text, names):
    assert parse("hosts", text) == names


@pytest.mark.parametrize("text, cause", [
    (",", "empty"),
    ("n[1-4", '"]" is missing'),
    ("n1-4]", "character 5"),
    ("n[]", "not a range"),
    ("n[a-c]", "not a range"),
    ("n[1-[2]]", "not a range"),
    ("n[4-1]", "backwards"),
    ("n[1-99999999999999999999]", "not a range"),
    ("n[0-1000000]", "limit of 1000000"),
    ("a[1-999999999999999999]b[1-999999999999999999]", "limit of 1000000"),
    ("a[1-600000],b[1-600000]", "limit of 1000000"),
    ("n" * 254 + "[9-10]", "longer than 255"),
])
def test_bad_host_lists(complaint, text, cause):
    assert cause in complaint("hosts", text)


ROWS = "n[1-2,4] a\nn3 b\nn5 b\n"
CONF = "SwitchName=a Nodes=n[1-2],n4\nSwitchName=b Nodes=n3,n5\nSwitchName=top Switches=a,b\n"

SAVED_FORMS = {
    "rows": ROWS,
    "CRLF": ROWS.replace("\n", "\r\n"),
    "CR": ROWS.replace("\n", "\r"),
    "byte order mark": "\ufeff" + ROWS,
    "no last newline": ROWS.strip(),
    "tabs": ROWS.replace(" ", "\t"),
    "commas": ROWS.replace(" ", ","),
    "commas and spaces": ROWS.replace(" ", " , "),
    "semicolons": ROWS.replace(" ", ";").replace("\n", ";;\n") + ";;;\n",
    "quotes": '"n[1-2],n4","a"\n\'n3\' \'b\'\n"n5";b\n',
    "list of hosts": "n1,n2,n4 a\nn3,n5 b\n",
    "letter case": "N[1-2,4] a\nN3 b\nn5 B\n",
    "header": "Hostname,Group\n" + ROWS,
    "header with groups first": "group\thosts\na\tn[1-2,4]\nb\tn3,n5\n",
    "title": "Groups of our cluster\n\nhost group\n" + ROWS,
    "separator hint": "sep=;\n" + ROWS.replace(" ", ";"),
    "comments": "# hosts=5\n\n  n[1-2,4] a # first\n \t\nn3 b\nn5 b\n",
    "continuation": "n[1-2,\\\n  4] a\nn3 b\nn5 \\\r\nb\n",
    "repeated host": ROWS + "n1 a\n",
    "domains": "n[1-2,4].example.org a\nn3.example.org b\nn5 b\n",
    "switches": CONF,
    "switches, Windows": "\ufeff" + CONF.replace("\n", "\r\n").replace(" ", "\t"),
    "switches, loosely": 'switchname = top SWITCHES=A, b\nNodes="n[1-2], n4" SwitchName=a\n'
                         "SwitchName=b LinkSpeed=900 \\\n  Nodes=n3,\\\n  n5 # last\n",
    "blocks": "BlockName=a Nodes=n[1-2,4]\nBlockName=b Nodes=n3,n5\nBlockName=c\nBlockSizes=2,4\n",
    "no-break spaces": "n[1-2,4]\u00a0a\nn3 b\u00a0\nn5 \u200bb\n",
    "remarks": 'host,group,Remarks\n"n[1-2],n4",a,the old rack\nn3,b,it\'s new, "fast"\nn5,b,\n',
    "remarks after tabs": "Node\tRack\tNotes\nn[1-2,4]\ta\tx; y\nn3,n5\tb\n",
    "remarks between": "group;notes;host\na;old, slow;n[1-2,4]\nb;;n3,n5\n",
    "groups headed as remarks": "host description\n" + ROWS,
    "remarks after spaces": "host group comment\nn[1-2,4]  a  the old rack\nn3,n5 b\n",
    "header of several words": "Host name,Group name\n" + ROWS.replace(" ", ","),
    "title of two words": "Our cluster\ngroup,host\na,n[1-2,4]\nb,n3\nb,n5\n",
    "title that names hosts": "Groups of nodes\nhost group\n" + ROWS,
    "hosts of several kinds": "n[1-2,4],login a\nn3,head b\nn5 b\n",
    "node on two leaves": CONF + "SwitchName=c Nodes=n[4-5]\n",
    "empty switches": CONF + "SwitchName=c Nodes=\nSwitchName=d Nodes= LinkSpeed=1\n",
    "colon in a switch": CONF + "SwitchName=ib:1/2 Nodes=m1\nSwitchName=up Switches=ib:1/2\n",
    "repeated key": CONF.replace("Nodes=n3", "Nodes=n6 Nodes=n3"),
    "switches, no-break spaces": CONF.replace(" ", "\u00a0"),
    "switches under a banner": "Verify the interface:\nmlx5_0\nBeware: Switches= lines\n" + CONF,
    "rings": "RingName=a Nodes=n[1-2,4]\nRingName=b Nodes=n3,n5\n",
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_files_as_people_save_them(parse, saved, form):
    assert parse("file", saved(SAVED_FORMS[form]), 0, "n[1-6],n3.example.org") == "a a b a b - b"


def test_domains_and_addresses_keep_hosts_apart(parse, saved):
    path = saved("n1.east a\nn1.west b\n10.0.0.1 a\n10.0.0.2 b\n")
    assert parse("file", path, 0, "n1.east,n1.west,n1,10.0.0.[1-3]") == "a b - a b -"


@pytest.mark.parametrize("level, groups", [
    (-1, "l0,m1,top l1,m1,top l2,m2,top l3,l3,top"), (0, "l0 l1 l2 l3"), (1, "m1 m1 m2 l3"),
    (2, "top top top top"), (9, "top top top top"),
])
def test_levels_of_an_uneven_tree_with_twin_parents(parse, saved, level, groups):
    path = saved("SwitchName=top Switches=m[0-2],l3\n"
                 "SwitchName=m0 Switches=l[0-1]\nSwitchName=m1 Switches=l[0-1]\n"
                 "SwitchName=m2 Switches=l2\n"
                 + "".join(f"SwitchName=l{i} Nodes=n{i}\n" for i in range(4)))
    assert parse("file", path, level, "n[0-3]") == groups


@pytest.mark.parametrize("content", [
    "n1 r1 east\nn[2-3] r2 east\nn4 r3 west\n",
    "\ufeffHOST GROUP LARGER_GROUP\r\n\r\nn1  r1  east\r\nn2,n3 r2 EAST\r\nn4 r3 west # new\r\n",
    "The hosts of our cluster\nHost name;Rack;Remarks;Cell\nn1;r1;;east\n"
    "n[2-3];r2;by the door;east\nn4;r3;;west\n",
    "Our cluster,,\n,,\nhost,rack,cell\nn1,r1,east\nn[2-3],r2,east\nn4,r3,west\n",
    "rack,cell,host\nr1,east,n1\nr2,east,n[2-3]\nr3,west,n4\n",
    "n1,r1,east\nn[2-3],r2,east\nhost,group,cell\nn4,r3,west\n",
    'n1\t"r1"\teast\nn[2-3]\tr2\teast\nn4\tr3\twest\n',
])
def test_further_columns_are_larger_groups(parse, saved, content):
    found = [parse("file", saved(content), level, "n[1-4]").lower() for level in (-1, 0, 1, 5)]
    assert found == ["r1,east r2,east r2,east r3,west", "r1 r2 r2 r3",
                     *["east east east west"] * 2]


def test_every_size_of_block_is_a_level(parse, saved):
    path = saved("".join(f"BlockName=b{i} Nodes=n{i}\n" for i in range(5)) + "BlockSizes=1,2,4\n")
    assert parse("file", path, -1, "n[1-4]") == "b1,b0,b0 b2,b2,b0 b3,b2,b0 b4,b4,b4"


@pytest.mark.parametrize("pattern, host, groups", [
    ("^(c[0-9]+)(r[0-9]+)n", "c12r3n07.example.org", "r3,c12"),
    ("^X([0-9]+)c", "x1203c5s2b0n1", "1203"),
    ("^gpu([0-9])", "login1", "-"),
    ("env:PLACE", "n1", "zone-b/rack-4"),
    ("ENV:PLACE:(.*)/(.*)", "n1", "rack-4,zone-b"),
    ("env:NOT_SET", "n1", "-"),
])
def test_patterns(program, pattern, host, groups):
    assert harness.run(program("unit/parse_site"), "pattern", pattern, host,
                       env={"PLACE": "zone-b/rack-4"}).stdout.strip() == groups


@pytest.mark.parametrize("pattern, cause", [("c[0-9]+", "parts in parentheses"), ("(c", "("),
                                            ("env:", "names no variable")])
def test_bad_patterns(complaint, pattern, cause):
    assert cause in complaint("pattern", pattern, "n1")


@pytest.mark.parametrize("locality, keys", [
    ("SK1:L32:L216-17:L116-17:CR16-17:HT16-17:NM2", "3 3 2"),
    ("NM0,2:SK0:L30-3:CR0-31", "0 0 1"),
    ("", "0 0 0"),
])
def test_a_rank_has_the_cache_domain_and_socket_that_hold_all_its_cores(parse, locality, keys):
    assert parse("locality", locality) == keys


LEAVES = "".join(f"SwitchName=l{i} Nodes=n{i}\n" for i in range(4))
BLOCKS = "".join(f"BlockName=b{i} Nodes=n{i},m{i}\n" for i in range(4))

SLURM_FILES = {
    "scontrol's tree": (
        "SwitchName=top Level=2 LinkSpeed=1 Nodes=n[0-3] Switches=m[0-1]\n"
        "SwitchName=m0 Level=1 LinkSpeed=1 Nodes=n[0-1] Switches=l[0-1]\n"
        "SwitchName=m1 Level=1 LinkSpeed=1 Nodes=n[2-3] Switches=l[2-3]\n"
        + LEAVES.replace(" ", " Level=0 LinkSpeed=1 "),
        ["l0 l1 l2 l3", "m0 m0 m1 m1", "top top top top"]),
    "switches that list each other": (
        "SwitchName=top Switches=m[0-1]\nSwitchName=m0 Switches=l[0-1],top,m1\n"
        "SwitchName=m1 Switches=top,l[2-3],m0\n" + LEAVES,
        ["l0 l1 l2 l3", "m0 m0 m1 m1", "top top top top"]),
    "a host on an upper switch": (
        "SwitchName=top Switches=l[0-1] Nodes=n[0-3]\nSwitchName=l0 Nodes=n0\n"
        "SwitchName=l1 Nodes=n[1-2]\n",
        ["l0 l1 l1 top", "top top top top"]),
    "block sizes": (BLOCKS + "BlockSizes=2,4\n", ["b0 b1 b2 b3", "b0 b0 b2 b2", "b0 b0 b2 b2"]),
    "block sizes that skip one": ("BlockSizes=2,8\n" + BLOCKS, ["b0 b1 b2 b3", "b0 b0 b0 b0"]),
    "no block sizes": (BLOCKS, ["b0 b1 b2 b3"] * 2),
    "scontrol's blocks": (
        "".join(f"BlockName=b{i} BlockIndex={i} Nodes=n{i},m{i} BlockSize=2\n" for i in range(4))
        + "AggregatedBlock=b[0-1] BlockIndex=4 Nodes=n[0-1],m[0-1] BlockSize=4\n"
        "AggregatedBlock=b[2-3] BlockIndex=5 Nodes=n[2-3],m[2-3] BlockSize=4\n"
        "AggregatedBlock=b[0-3] BlockIndex=6 Nodes=n[0-3],m[0-3] BlockSize=8\n",
        ["b0 b1 b2 b3", "b0 b0 b2 b2", "b0 b0 b0 b0"]),
    "comments only": ("# SwitchName=s0 Nodes=n[0-3]\n", ["- - - -"]),
}


@pytest.mark.parametrize("form", SLURM_FILES)
def test_slurm_files_give_these_groups_from_level_0_up(parse, saved, form):
    content, groups = SLURM_FILES[form]
    path = saved(content)
    assert [parse("file", path, level, "n[0-3]") for level in range(len(groups))] == groups


@pytest.mark.parametrize("spine", ["", "Level=1 Nodes=n[0-1023]"])
def test_1000_spines_over_1024_leaves(parse, saved, spine):
    path = saved("".join(f"SwitchName=s{i} Nodes=n{i}\n" for i in range(1024))
                 + "".join(f"SwitchName=up{i} {spine} Switches=s[0-1023]\n" for i in range(1000)))
    assert parse("file", path, 0, "n[0,1023]") == "s0 s1023"


def test_block_sizes_matter_only_above_level_0(parse, complaint, saved):
    path = saved(BLOCKS + "BlockSizes=2,6\n")
    assert parse("file", path, 0, "n[0-1]") == "b0 b1"
    assert complaint("file", path, 1, "n0").startswith(f'{path}:5: the block sizes "2,6"')


def test_included_files_are_found_beside_the_first(parse, complaint, saved, tmp_path):
    (tmp_path / "racks").mkdir()
    (tmp_path / "racks/one.conf").write_text("SwitchName=a Nodes=n1\ninclude two.conf\n")
    (tmp_path / "two.conf").write_text("SwitchName=b Nodes=n2\n")
    path = saved("Include racks/one.conf\nSwitchName=top Switches=a,b\n")
    assert [parse("file", path, level, "n1,n2,Include") for level in (0, 1)] \
        == ["a b -", "top top -"]
    (tmp_path / "two.conf").write_text("\n\nSwitchName=b Switches=c\n")
    assert complaint("file", path, 0, "n1").startswith(f"{tmp_path}/two.conf:3: no line defines")


@pytest.mark.parametrize("content, groups", [
    ("host,group\nn1,East 1\nn2,West 1\n", "East 1 West 1"),
    ("host, group\nn1, East 1\nn2, West 1\n", "East 1 West 1"),
    ("group,host\nEast 1,n1\nWest 1,n2\n", "East 1 West 1"),
    ('n1,"East 1"\nn2;West 1\n', "East 1 West 1"),
    ("host group\nn1,East 1\nn2,West 1\n", "1 1"),
    ("n1,login east\nn2,head west\n", "east west"),
    ("n1,n3 east\nn2,n4 east\n", "east east"),
    ("n1 r1.11\nn2 r11.1\n", "r1.11 r11.1"),
    ("n1 \u6771\nn2 \u897f\n", "\u6771 \u897f"),
    ("n1 Zu\u0308rich\nn2 Zu\u0308rich\n", "Zu\u0308rich Zu\u0308rich"),
])
def test_group_names_that_are_not_ambiguous(parse, saved, content, groups):
    assert parse("file", saved(content), 0, "n[1-2]") == groups


@pytest.mark.parametrize("content, line, cause", [
    ("", None, "names no hosts"),
    ("host,group\n", None, "names no hosts"),
    ("n[01-02],East 1\nn[03-04],West 1\n", 2, "after the comma or after the space"),
    ("n1,Rack A\nn2,Rack B\n", 2, "after the comma or after the space"),
    ("r1n1,r1 A\nr2n1,r2 A\nr3n1, B\n", 2, "after the comma or after the space"),
    ("n1 east\nn2 east.\n", 2, '"east." differs from "east" only in'),
    ("n1 Z\u00fcrich\nn2 Zu\u0308rich\n", 2, "differs from"),
    ("n1 Z\u00fcrich\nn2 Z\u00dcRICH\n", 2, "differs from"),
    ("n1 a-1\nn2 a\u20131\n", 2, "differs from"),
    ("n1 a1\nn2 \uff41\uff11\n", 2, "differs from"),
    ("n1 a\nn2;\x1b[31ma\x1b[0m\n", 2, "in plain text"),
    ("n1;a 1\nn2;a  1\n", 2, "differs from"),
    ("n1 a\nn2: a\n", 2, "character 3 is not a letter"),
    ("host,group,cabinet\nn1,a\n", 2, "no group in one of its columns"),
    ("host,group\nn1,a,b\n", 2, "more fields"),
    ("n1 east r1\nn2 east r2\n", 2, '"east" is in both "r1" and "r2"; list groups from the small'),
    ("n1 East 1\nn2 East 2\n", 2, "quote one that has spaces"),
    ("n1 a east\nn2 b east.\n", 2, "differs from"),
    ("n1 a x\nn1 b x\n", 2, "host n1 is in two groups"),
    ("n1" + " g" * 17 + "\n", 1, "more fields"),
    ("host,group,remarks\nn1,,spare\n", 2, "has no group"),
    ("\nInclude missing.conf\n", 2, "missing.conf: No such file"),
    ("Include topology\n", 1, "Include lines form a loop"),
    ("".join(f"SwitchName=a{i} Switches=s[1-1000000]\n" for i in range(11)), 11, "10000000 links"),
    ("SwitchName=a Nodes=n1 SwitchName=b Nodes=n2\n", 1, "b needs a line of its own"),
    (ROWS.encode("utf-16"), None, "UTF-16"),
    ("n1 a\r\n\r\nn2\r\n", 3, "is one field"),
    ("n1\nn2\n", 1, "is one field"),
    ("n1 a b\nn2 a\n", 2, "fewer fields than line 1"),
    ("n1 a\nn2 a by the door\n", 2, "more fields than line 1"),
    ("n1,n2,a\n", 1, "n2 may be a host or a group"),
    ("n1 a,b\n", 1, "expected one group"),
    ('n1,""\n', 1, "has no group"),
    ("n[1-4 a\n", 1, 'lacks a "]"'),
    ("n1 \\\n a\nn[0-2] b\n", 3, "host n1 is in two groups: b here, and a on line 1"),
    ("n1 a\nN1.example.org b\n", 2, "in two groups"),
    ("n[1-999999999999] a\n", 1, "limit of 1000000"),
    ("SwitchName=a Nodes=n[1-600000]\nSwitchName=b Nodes=m[1-600000]\n", 2, "limit of 1000000"),
    (CONF + "SwitchName=A Nodes=n9\n", 4, "already defined on line 1"),
    (CONF + "SwitchName=c Switches=d\n", 4, "no line defines the switch d"),
    (CONF + "SwitchName=c Switches=c\n", 4, "loop"),
    (CONF + "SwitchName=c Node=n9\n", 4, '"Node" is none of'),
    (CONF + "SwitchName=c[1-2] Nodes=n9\n", 4, "more than one name"),
    (CONF + "Nodes=n9\n", 4, "no SwitchName"),
    (CONF + "n9 c\n", 4, "expected KEY=VALUE"),
])
def test_bad_files_name_the_line_and_the_cause(complaint, saved, content, line, cause):
    path = saved(content)
    text = complaint("file", path, 0, "n1")
    assert text.startswith(f"{path}:{line}: " if line else f"{path}: ")
    assert cause in text


def test_files_that_cannot_be_read(complaint, saved, tmp_path):
    assert "No such file" in complaint("file", tmp_path / "missing", 0, "n1")
    assert "Is a directory" in complaint("file", tmp_path, 0, "n1")
    assert "limit of 64 MiB" in complaint("file", saved(b"\n" * (65 << 20)), 0, "n1")


@pytest.mark.parametrize("row", ["n{0}.example.org g{0}\n", "SwitchName=g{0} Nodes=n{0}\n"])
def test_200000_hosts(parse, saved, row):
    path = saved("".join(map(row.format, range(200000))))
    assert parse("file", path, 0, "n[0,123456,199999,200000]") == "g0 g123456 g199999 -"


@pytest.mark.parametrize("words, numbers", [
    (["torus", "8x8x4"], "8 8 4"),
    (["torus", " 2 X 1 x 3 "], "2 3"),
    (["torus", "4,2"], "4 2"),
    (["sizes", "3+5+6+2"], "3 5 6 2"),
    (["sizes", "7"], "7"),
    (["layout", "3+1", 9], "0 0 0 1 2 2 2 3 4"),
    (["layout", "2", 5], "0 0 1 1 2"),
    (["layout", "Round-Robin:3", 5], "0 1 2 0 1"),
    (["layout", "0,1,1,0", 6], "0 1 1 0 0 1"),
])
def test_shapes(parse, words, numbers):
    assert parse(*words) == numbers


@pytest.mark.parametrize("words, cause", [
    (["torus", "8xfour"], '"four" is not a whole number'),
    (["torus", "8x"], "missing"),
    (["torus", "8x0"], '"0" is not a whole number from 1'),
    (["torus", "-2x4"], '"-2" is not'),
    (["torus", "2.5x4"], '"2.5" is not'),
    (["torus", "65536x65536"], "more than 2147483647 ranks"),
    (["sizes", ""], "missing"),
    (["sizes", "3 5"], '"3 5" is not'),
    (["sizes", "99999999999999999999"], "is not a whole number"),
    (["sizes", "2147483647+1"], "add up"),
    (["layout", "3+1,2", 1], '"3+1" is not'),
    (["layout", "round-robin:0", 1], '"0" is not'),
])
def test_bad_shapes(complaint, words, cause):
    assert cause in complaint(*words)


@pytest.mark.parametrize("header", ["host,cell,rack", "cell,rack,host", "rack,host,cell"])
@pytest.mark.parametrize("level", [-1, 0, 1])
def test_named_columns_may_come_in_any_order(bine_tool, saved, header, level):
    hosts = [{"host": f"n{number}", "rack": f"r{number // 2}", "cell": f"c{number // 4}"}
             for number in range(7)]

    def traffic(names):
        rows = (",".join(host[name] for name in names.split(",")) for host in hosts)
        return harness.run(bine_tool, "traffic", "allreduce", "ring", "--hosts", "n[0-6]",
                           "--by-level", "--topology-file", saved("\n".join([names, *rows])),
                           *["--level", level] * (level >= 0)).stdout
    assert traffic(header) == traffic("host,rack,cell")


@pytest.mark.parametrize("text", [
    "---\n- topology: main\n  cluster_default: true\n  tree:\n    switches:\n      - switch: s0\n",
    "- cluster_default: true\n  topology: main\n  flat: true\n"])
def test_a_topology_yaml_is_referred_to_its_converter(bine_tool, saved, text):
    job = harness.run(bine_tool, "traffic", "bcast", "--hosts", "n1,n2", "--topology-file",
                      saved(text), check=False)
    assert job.returncode != 0 and "bine-import slurm" in job.stderr
