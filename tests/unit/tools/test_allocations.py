"""`bine traffic --allocations` reads CSV as people save it.

A Bine tree on 8 ranks crosses twice between groups of 4+4, and three times for 2+2+2+2.
"""

import pytest

import harness

PLAIN = "job,groups\na,4+4\nb,2+2+2+2\n"
RESULT = "job,groups,global_traffic\na,4+4,2.000000\nb,2+2+2+2,3.000000\n"


@pytest.fixture
def traffic(bine_tool, tmp_path):
    def run(text, words="bcast bine_latency --csv", check=True):
        path = tmp_path / "jobs.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return harness.run(bine_tool, "traffic", *words.split(), "--allocations", path, check=check)
    return run


@pytest.mark.parametrize("text", [
    PLAIN,
    PLAIN.rstrip(),
    "\ufeff" + PLAIN,
    PLAIN.replace("\n", "\r\n"),
    PLAIN.replace("\n", "\r"),
    PLAIN.replace(",", ";"),
    PLAIN.replace(",", "\t"),
    "\n" + PLAIN.replace("\n", "\n\n  \n,\n"),
    "sep=;\n" + PLAIN.replace(",", ";"),
    'Jobs on 19" racks, by groups\n\n' + PLAIN,
    '\ufeff"job";"groups"\r\n"a"; "4+4" \r\n"b";"2+2+2+2";;\r\n',
    "job,groups,global_traffic\na,4+4,7\nb,2+2+2+2\n",
])
def test_forms_of_the_same_file(traffic, text):
    assert traffic(text).stdout == RESULT


def test_other_columns_are_kept_as_they_are(traffic):
    text = ' Groups ;Note;NODES;share\n4 + 4;"said ""a;b""\nand left";8;1,5\n8; Zoë #1\n'
    assert traffic(text).stdout == (' Groups ,Note,NODES,share,global_traffic\n'
                                    '4 + 4,"said ""a;b""\nand left",8,"1,5",2.000000\n'
                                    '8, Zoë #1,,,0.000000\n')


@pytest.mark.parametrize("text, header", [
    ("share, %;groups\n1,5;4+4\n", '"share, %",groups'),
    ('"job\nname"\tgroups\ta;b\nx\t4+4\n', '"job\nname",groups,a;b'),
    ("job,\tgroups\t,x\na,\t4+4\n", "job,\tgroups\t,x"),
])
def test_the_separator_is_the_one_beside_the_heading(traffic, text, header):
    """Other headings may hold the other separators, and a tab may pad a comma."""
    output = traffic(text).stdout
    assert output.startswith(f"{header},global_traffic\n") and output.endswith(",2.000000\n")


def test_options_apply_to_every_job(traffic):
    job = traffic("nodes,groups\n4,2+2\n", "bcast bine_latency --csv --ranks-per-node 2 --root 1")
    assert job.stdout.splitlines()[1] == "4,2+2,3.000000"


def test_a_job_that_cannot_be_served_stays_empty(traffic):
    job = traffic("groups\n3+3\n1+1\n", "allgather bine_send --csv")
    assert job.stdout == "groups,global_traffic\n3+3,\n1+1,1.000000\n"
    assert "cannot serve 1 of the jobs" in job.stderr


def test_summary_ranks_the_algorithms(traffic):
    rows = [line.split() for line in traffic(PLAIN, "bcast").stdout.splitlines()[2:]]
    assert ["bine_latency", "1.250", "2.500", "2.000", "2"] in rows
    ratios = [float(row[1]) for row in rows]
    assert ratios == sorted(ratios) and len(rows) >= 3


@pytest.mark.parametrize("text, message", [
    ("", 'jobs.csv: no line is a header with the column "groups"'),
    ("job,group\na,4+4\n", 'jobs.csv: no line is a header with the column "groups"'),
    (PLAIN.encode("utf-16"), "save it as UTF-8"),
    ("\njob;groups,nodes\na;4+4,8\n", "jobs.csv:2: the header mixes separators"),
    ("\ngroups\n", "jobs.csv:2: no jobs follow the header"),
    ("groups,Groups\n1,2\n", "jobs.csv:1: two columns"),
    (PLAIN + "\nc,4+four\n", 'jobs.csv:5: column "groups" (sizes such as 3+5+6+2): "four" is not'),
    (PLAIN + "c\n", 'jobs.csv:4: column "groups" (sizes such as 3+5+6+2): a number is missing'),
    ('job,groups\r\n"two\r\nlines",4\r\nb,-4\r\n', 'jobs.csv:4: column "groups"'),
    (PLAIN + "c,140000\n", "past the limit of 131072"),
    (PLAIN + "c,4,4\n", "jobs.csv:4: the row has 3 fields, but the header 2"),
    (PLAIN + '"c,4\nd,4\n', "jobs.csv:4: a quote is never closed"),
    (PLAIN + 'c,"4"+4\n', "jobs.csv:4: text follows a closing quote"),
    ("nodes,groups\n9,4+4\n", 'jobs.csv:2: the groups add up to 8 nodes, but "nodes" says 9'),
    ("nodes,groups\n9 ,4+4\n", 'jobs.csv:2: the groups add up to 8 nodes, but "nodes" says 9'),
])
def test_bad_files(traffic, text, message):
    job = traffic(text, check=False)
    assert job.returncode == 2 and message in job.stderr and job.stdout == "", job


@pytest.mark.parametrize("words, message", [
    ("bcast --csv", "needs an algorithm"),
    ("barrier", "barrier has none"),
    ("bcast bine --root 8", "jobs.csv:2: the job has 8 ranks"),
    ("bcast bine_cart --csv", "cannot serve any of the jobs"),
])
def test_bad_requests(traffic, words, message):
    job = traffic(PLAIN, words, check=False)
    assert job.returncode == 2 and message in job.stderr, job


def test_a_missing_file_is_named(bine_tool, tmp_path):
    job = harness.run(bine_tool, "traffic", "bcast", "--allocations", tmp_path / "x", check=False)
    assert job.returncode == 2 and f"{tmp_path}/x: No such file" in job.stderr, job
