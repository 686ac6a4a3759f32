"""bine-plot. format_1.csv and format_1_bed.csv are stored results: never regenerate them."""

import csv
import io
import os
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pytest

import harness

sys.path.append(str(harness.SOURCE_DIR / "ompi_mca_coll_bine" / "tools" / "plot"))
import baseline  # noqa: E402
import panels  # noqa: E402
import results  # noqa: E402
import table  # noqa: E402

STORED = harness.TESTS_DIR / "released" / "format_1.csv"
STORED_BED = harness.TESTS_DIR / "released" / "format_1_bed.csv"
STORED_PROFILE = harness.TESTS_DIR / "released" / "profile_format_1.csv"
TEXT = STORED.read_text()
ROWS = list(csv.reader(io.StringIO(TEXT)))


@pytest.fixture
def plot(tmp_path):
    tool = harness.built(harness.COMPONENT_DIR / "bine-plot")
    return lambda *words, **options: harness.run(tool, *words, cwd=tmp_path, **options)


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "in.csv").write_bytes(text.encode(encoding))
        return tmp_path / "in.csv"
    return save


def texts_in(svg):
    return [element.text for element in ElementTree.parse(svg).findall(".//{*}text")]


def joined(rows, delimiter=","):
    return "".join(delimiter.join(row) + "\n" for row in rows)


def test_format_1_keeps_its_meaning():
    stored = results.read_results(STORED)
    assert [result.status for result in stored].count("ok") == 13 and len(stored) == 16
    first = stored[0]
    assert (first.setup, first.collective, first.size, first.candidate) \
        == ("3 ranks on 1 node", "allreduce", 64, "auto")
    assert first.figures == ((2.08149e-05, 2.00896e-05, 2.75686e-05),
                             (9.2012e-06, 8.6602e-06, 9.2202e-06), (0.414131, 0.333757, 0.431079))


def test_rows_that_differ_in_their_radix_are_kept_apart(saved):
    rows = [ROWS[0] + ["radix"]] + [ROWS[1] + [radix] for radix in ("0", "2", "8")]
    [panel] = panels.arrange(results.read_results(saved(joined(rows))))
    assert list(panel.timed()) == ["auto", "auto/r2", "auto/r8"]


def test_the_heat_map_names_the_best_and_aligns_rounded_sizes(plot, tmp_path):
    job = plot("best", STORED, "-o", "out.svg")
    texts = texts_in(tmp_path / "out.svg")
    assert texts[texts.index("0.64×") + 1] == "ring"
    assert texts[texts.index("3.44×") + 1] == "auto"
    assert [text for text in texts if text.endswith("B")] == ["0 B", "64 B", "1 KiB", "64 KiB"]
    for place in (job.stderr, " ".join(texts)):
        assert "skipped: allgather bine_send at 3 sizes" in place


def test_time_shows_stock_and_keeps_setups_apart(plot, tmp_path):
    plot("time", STORED, STORED_BED, "--collectives", "Allreduce", "-o", "out.svg")
    texts = texts_in(tmp_path / "out.svg")
    assert texts.count("stock Open MPI") == texts.count("auto") == 2
    assert {"3 ranks on 1 node", "4 ranks on test bed 2+2, 100 Mbit/s", "ring"} <= set(texts)
    assert "allgather" not in texts


def test_todays_benchmark_makes_a_png(plot, mpirun, bine_bench, tmp_path):
    mpirun(2, bine_bench, "--collectives", "bcast", "--sizes", "8,1k", "--batches", 1,
           "--csv", tmp_path / "new.csv")
    plot("speedup", "new.csv", "-o", "out.PNG")
    assert (tmp_path / "out.PNG").read_bytes().startswith(b"\x89PNG")


def test_forms_and_rewritten_buffers_get_panels_of_their_own(plot, mpirun, bine_bench, tmp_path):
    mpirun(3, bine_bench, "--collectives", "barrier,bcast", "--forms", "all", "--rewrite",
           "--sizes", "60,64", "--batches", 1, "--calls", 1, "--csv", tmp_path / "new.csv")
    arranged = panels.arrange(results.read_results(tmp_path / "new.csv"))
    assert [panel.collective for panel in arranged] == [
        "barrier", "barrier_init", "ibarrier", "bcast", "bcast_init", "ibcast"]
    assert {panel.setup for panel in arranged} == {"3 ranks on 1 node, buffers rewritten"}
    # 60 B would be 64 B rounded to three blocks, but a bcast has none.
    plot("best", "new.csv", "--collectives", "ibcast,bcast_init", "-o", "out.svg")
    assert [text for text in texts_in(tmp_path / "out.svg") if text.endswith("B")] \
        == ["60 B", "64 B"]


def test_variants_get_panels_of_their_own(saved):
    header = ROWS[0] + ["datatype", "op", "in_place", "changing_counts", "fresh_calls",
                        "communicators"]
    variants = ["uint32,sum,0,0,0,1", "vector,user,1,0,0,1", "double,max,0,1,17,1",
                "uint32,sum,0,0,0,200"]
    path = saved(joined([header] + [ROWS[1] + [variant] for variant in variants]))
    assert [panel.setup.removeprefix("3 ranks on 1 node")
            for panel in panels.arrange(results.read_results(path))] == [
        "", ", vector, in place", ", double, op max, changing counts, 17 calls a duplicate",
        ", 200 communicators"]


def timed_row(size, algorithm, seconds):
    return ROWS[1][:5] + [str(size), algorithm] + ROWS[1][7:12] + 3 * [str(seconds)] + ROWS[1][15:]


def test_an_algorithm_as_baseline_leaves_cells_without_it_blank(plot, saved, tmp_path):
    path = saved(joined([ROWS[0], timed_row(8, "auto", 1), timed_row(8, "ring", 3),
                         timed_row(64, "auto", 1)]))
    job = plot("best", path, "--baseline", "Ring", "--algorithms", "auto", "-o", "out.svg")
    texts = texts_in(tmp_path / "out.svg")
    assert (texts.count("3.00×"), texts.count("auto"), texts.count("64 B")) == (1, 1, 1)
    assert "speed-up over Ring" in texts
    assert "unmatched: allreduce auto at 64 B" in job.stderr


def test_an_earlier_run_as_baseline(saved):
    now = results.read_results(saved(joined([ROWS[0], timed_row(64, "auto", 1e-5)])))
    [result] = baseline.against(str(STORED), now)
    assert result.figures.speedup == pytest.approx((2.08149, 2.00896, 2.75686))
    with pytest.raises(table.InputError, match="no file, and none of stock, auto"):
        baseline.against("rnig", now)
    with pytest.raises(table.InputError, match="no timed case in common"):
        baseline.against(str(STORED_BED), now)


def test_profiles_stand_side_by_side(plot, saved, tmp_path):
    other = saved(STORED_PROFILE.read_text().replace(",shm,", ",fallback,"))
    job = plot("profile", STORED_PROFILE, other, "-o", "out.svg")
    texts = texts_in(tmp_path / "out.svg")
    assert texts.count("allreduce, 3 ranks, 128 B to <256 B") == 1
    assert [sum(text.endswith(name) for text in texts) for name in ("shm", "fallback")] == [20, 20]
    hidden = len(STORED_PROFILE.read_text().splitlines()) - 21
    assert job.stderr.count(f"not drawn: {hidden} rows") == 2


def test_waiting_is_drawn_by_rank_from_the_file_beside_a_profile(plot, saved, tmp_path):
    profile = saved(STORED_PROFILE.read_text())
    job = plot("waiting", profile, "-o", "out.svg", check=False)
    assert job.returncode == 2 and "in.ranks.csv is missing" in job.stderr
    (tmp_path / "in.ranks.csv").write_text(
        "ranks_format,rank,host,waiting_seconds,moving_seconds,late_seconds\n"
        + "".join(f"1,{rank},$n{rank}$,{int(rank != 777) * 2},1,{int(rank == 777) * 2}\n"
                  for rank in range(2000)))
    job = plot("waiting", profile, "-o", "out.svg")
    assert {"rank 777", "$n777$"} <= set(texts_in(tmp_path / "out.svg"))
    assert "the others waited 2 s for rank 777" in job.stderr and "for 4 ranks" in job.stderr


def test_traffic_gets_a_panel_for_each_level_also_as_a_pdf(plot, saved, bine_tool, tmp_path):
    counted = saved(harness.run(bine_tool, "traffic", "allreduce", "--groups", "4x2/2+2",
                                "--by-level", "--csv").stdout)
    plot("traffic", counted, "-o", "out.svg")
    texts = texts_in(tmp_path / "out.svg")
    assert [text.split(":")[0] for text in texts if "lower bound" in text] \
        == ["between groups2", "between groups", "between nodes"]
    assert texts.count("bine_hier") == 3
    plot("traffic", counted, "-o", "out.pdf")
    assert (tmp_path / "out.pdf").read_bytes().startswith(b"%PDF")


def test_thirty_names_stay_text_and_a_wrong_row_fails(plot, saved, tmp_path):
    names = [rf"_$\bad{{{number}$ <&>" for number in range(30)]
    rows = [row[:6] + [name] + row[7:] for name in names for row in (ROWS[1], ROWS[3])]
    wrong = ROWS[2][:8] + ["wrong", "rank 2 differs"]
    job = plot("speedup", saved(joined([ROWS[0], *rows, wrong])), "--title", "$5 or $6^",
               "-o", "out.svg", check=False)
    texts = texts_in(tmp_path / "out.svg")
    assert {"$5 or $6^", *names} <= set(texts)
    assert job.returncode == 1
    for place in (job.stderr, " ".join(texts)):
        assert "wrong: allreduce ring at 64 B" in place


def test_a_repeated_case_is_kept_apart_between_files_and_noted_within_one(saved):
    copy = saved(TEXT)
    arranged = panels.arrange(results.read_results(STORED) + results.read_results(copy))
    assert [panel.setup for panel in arranged if panel.collective == "barrier"] \
        == [f"3 ranks on 1 node, {path}" for path in (STORED, copy)]
    twice = panels.arrange(results.read_results(saved(TEXT + TEXT)))
    assert panels.omissions(twice)[-1].startswith("replaced: 13 rows")


@pytest.mark.parametrize("text", [
    "\ufeff" + TEXT.replace("\n", "\r\n"),
    "sep=;\n" + joined(ROWS, ";").replace(".", ","),
    joined(ROWS, "\t"),
    joined(ROWS, " , "),
    joined(["note"] + row[::-1] for row in ROWS),
    "Monday's run\n\n" + TEXT.replace("\n", "\n\n,,,\n"),
    TEXT.title().replace("The Number Of Ranks Is Not A Power Of Two", ROWS[9][9]),
], ids=["windows", "semicolons", "tabs", "spaces", "columns", "title and blanks", "case"])
def test_a_file_as_people_save_it_reads_like_the_clean_one(saved, text):
    def contents(path):
        return [replace(result, path=None, place=None) for result in results.read_results(path)]
    assert contents(saved(text)) == contents(STORED)


@pytest.mark.parametrize("text, message", [
    ("", ": no header with the column format"),
    (joined(ROWS[:1]), ": no rows"),
    (TEXT.replace(",bytes,", ",size,"), ":2: the header has no column bytes"),
    (TEXT.replace(",1024,", ",1.024,"), ":4: bytes is '1.024', not a whole number"),
    (TEXT.replace("1.37908e-05", "nan"), ":3: seconds is 'nan', not a positive number"),
    (TEXT.replace("0.644686", "644686"), ":3: speedup is not between"),
    (TEXT.replace("skipped", "maybe"), ":10: status is 'maybe'"),
    (TEXT[:-30], ":17: speedup is empty"),
    (joined([ROWS[0], ROWS[1] + ["1"]]), ":2: 26 fields under 25 columns"),
    (TEXT.replace("barrier", "barrière"), ":17: not UTF-8"),
], ids=lambda value: value if value.startswith(":") else "")
def test_an_error_names_file_line_and_cause(saved, text, message):
    path = saved(text, "latin-1")
    with pytest.raises(table.InputError) as error:
        results.read_results(path)
    assert str(error.value).startswith(f"{path}{message}")


@pytest.mark.parametrize("words, message", [
    (["in.csv", "-o", "out.svg"], "in.csv:2: format 2 is unknown"),
    (["absent.csv", "-o", "out.svg"], "absent.csv: No such file"),
    ([STORED, "-o", "out.csv"], "must end in .png, .svg or .pdf"),
    ([STORED, "--algorithms", "rign", "-o", "out.svg"], "'rign'; there are auto, bine_send, ring"),
])
def test_a_refusal_writes_nothing(plot, saved, tmp_path, words, message):
    saved("format,other\n2,columns\n")
    job = plot("time", *words, check=False)
    assert job.returncode == 2 and message in job.stderr, job
    assert os.listdir(tmp_path) == ["in.csv"]


def test_without_matplotlib_only_drawing_fails(plot, bine_bench, tmp_path):
    python = tmp_path / "python-without-packages"
    python.write_text(f'#!/bin/sh\nexec {sys.executable} -S "$@"\n')
    python.chmod(0o755)
    env = {"PYTHON": str(python), "PYTHONPATH": ""}
    assert "heat map" in plot("--help", env=env).stdout
    assert plot("--version", env=env).stdout.split() \
        == ["bine-plot", harness.run(bine_bench, "--version").stdout.split()[1]]
    job = plot("time", STORED, "-o", "out.svg", env=env, check=False)
    assert job.returncode == 2 and "install python3-matplotlib" in job.stderr, job
