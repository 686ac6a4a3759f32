"""The shared-memory transport alone, with threads for members; see transport/."""

import os
import re
import shutil

import pytest

import harness

COMPONENT = harness.COMPONENT_SOURCE_DIR
PROGRAMS = harness.TESTS_DIR / "programs"
SEEDS = int(os.environ.get("BINE_TEST_SEEDS", 6))

ORDER = re.compile(r"memory_order_(acquire|release)")
FLAG_FILES = ("mailbox.h", "rendezvous.c")
ORDERINGS = [f"{name}-{number}-{order}" for name in FLAG_FILES for number, order
             in enumerate(ORDER.findall((COMPONENT / "engine/shm" / name).read_text()))]


def make_orderings_weakenable(path):
    """Each acquire and release becomes relaxed if the variable WEAKEN names it."""
    names = (name for name in ORDERINGS if name.startswith(path.name))
    text = ORDER.sub(lambda old: f'(IS_WEAK("{next(names)}") ? memory_order_relaxed : {old[0]})',
                     path.read_text())
    path.write_text("extern const char *weakened;\n"
                    "#define IS_WEAK(name) (0 == __builtin_strcmp(weakened, name))\n" + text)


@pytest.fixture(scope="module")
def stress(tmp_path_factory):
    """Runs stress.c under ThreadSanitizer."""
    folder = tmp_path_factory.mktemp("transport")
    shm = shutil.copytree(COMPONENT / "engine/shm", folder / "engine/shm")
    for name in FLAG_FILES:
        make_orderings_weakenable(shm / name)
    (shm / "weakened.c").write_text(
        "#include <stdlib.h>\nconst char *weakened;\n"
        '__attribute__((constructor)) static void find(void) { weakened = getenv("WEAKEN"); }\n')
    harness.run("gcc", "-std=c11", "-D_GNU_SOURCE", "-g", "-O1", "-fsanitize=thread", "-I", folder,
                "-I", COMPONENT, "-I", PROGRAMS, *shm.glob("*.c"),
                PROGRAMS / "unit/transport/stress.c", PROGRAMS / "unit/transport/support.c",
                "-o", folder / "stress")

    def run(seeds, weakened=""):
        return harness.run(folder / "stress", 1, seeds, check=False, timeout=60 + seeds,
                           env={"WEAKEN": weakened, "TSAN_OPTIONS": "halt_on_error=1"})
    return run


def test_messages_arrive_whole_and_without_a_race_in_every_way(stress):
    job = stress(SEEDS)
    assert job.returncode == 0, str(job)
    events = dict(line.split() for line in job.stdout.splitlines())
    assert len(events) == 15 and "0" not in events.values(), events


@pytest.mark.parametrize("ordering", ORDERINGS)
def test_the_sanitizer_catches_a_weakened_ordering(stress, ordering):
    job = stress(SEEDS, ordering)
    assert job.returncode != 0 and "ThreadSanitizer: data race" in job.stderr, str(job)


def test_both_sides_of_each_flag_are_weakened():
    assert len(ORDERINGS) >= 6


@pytest.mark.parametrize("scene", ["cells_held_by_absent_readers", "mailbox_full_of_other_channels",
                                   "stale_offer", "absent_reader", "truncated_message",
                                   "earlier_life"])
def test_a_message_gets_past_what_others_have_left(program, scene):
    harness.run(program("unit/transport_scenes"), scene)
