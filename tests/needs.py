"""What some tests need from the machine. Missing, it skips them; in CI it fails them."""

import gzip
import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
CANARY = "CANARY-not-a-real-secret-7f3a"


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name):
    return shutil.which(name) or missing(f"{name} is not on the PATH")


def shared(path):
    if not SHARED.is_dir():
        pytest.skip("the reference files in ../shared are absent")
    return SHARED / path


def bench_plan(size):
    return gzip.decompress(shared(f"bench/plan-{size}.json.gz").read_bytes())
