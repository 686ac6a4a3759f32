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
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_files_as_people_save_them(parse, saved, form):
    assert parse("file", saved(SAVED_FORMS[form]), 0, "n[1-6],n3.example.org") == "a a b a b - b"


def test_domains_and_addresses_keep_hosts_apart(parse, saved):
    path = saved("n1.east a\nn1.west b\n10.0.0.1 a\n10.0.0.2 b\n")
    assert parse("file", path, 0, "n1.east,n1.west,n1,10.0.0.[1-3]") == "a b - a b -"


@pytest.mark.parametrize("level, groups", [
    (-1, "l0 l1 l2 l3"), (0, "l0 l1 l2 l3"), (1, "m1 m1 m2 l3"), (2, "top top top top"),
    (9, "top top top top"),
])
def test_levels_of_an_uneven_tree_with_twin_parents(parse, saved, level, groups):
    path = saved("SwitchName=top Switches=m[0-2],l3\n"
                 "SwitchName=m0 Switches=l[0-1]\nSwitchName=m1 Switches=l[0-1]\n"
                 "SwitchName=m2 Switches=l2\n"
                 + "".join(f"SwitchName=l{i} Nodes=n{i}\n" for i in range(4)))
    assert parse("file", path, level, "n[0-3]") == groups


@pytest.mark.parametrize("content, line, cause", [
    ("", None, "names no hosts"),
    (ROWS.encode("utf-16"), None, "UTF-16"),
    ("n1 a\r\n\r\nn2\r\n", 3, "is one field"),
    ("n1\nn2\n", 1, "is one field"),
    ("n1 a b\nn2 a\n", 1, "more fields"),
    ("n1,a,b\n", 1, "more fields"),
    ("n1 a,b\n", 1, "expected one group"),
    ('n1,""\n', 1, "has no group"),
    ("n[1-4 a\n", 1, 'lacks a "]"'),
    ("n1 \\\n a\nn[0-2] b\n", 3, "host n1 is in two groups: b here, and a on line 1"),
    ("n1 a\nN1.example.org b\n", 2, "in two groups"),
    ("n[1-999999999999] a\n", 1, "limit of 1000000"),
    ("SwitchName=a Nodes=n[1-600000]\nSwitchName=b Nodes=m[1-600000]\n", 2, "limit of 1000000"),
    (CONF + "SwitchName=c Nodes=n4\n", 4, "host n4 is in two groups: c here, and a on line 1"),
    (CONF + "SwitchName=A Nodes=n9\n", 4, "already defined on line 1"),
    (CONF + "SwitchName=c Switches=d\n", 4, "no line defines the switch d"),
    (CONF + "SwitchName=c Switches=c\n", 4, "loop"),
    (CONF + "SwitchName=c Node=n9\n", 4, '"Node" is none of'),
    (CONF + "SwitchName=c Nodes=\n", 4, "exactly one value"),
    (CONF + "SwitchName=c\u00a0Nodes=n9\n", 4, "character 2 is not a letter"),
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
