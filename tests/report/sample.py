"""A real results file of format 1: SciPy and Julia checked, jStat not installed. It must open in every release."""

import json
from pathlib import Path

SAMPLE = Path(__file__).parent / "samples" / "results-1.json"


def results():
    return json.loads(SAMPLE.read_bytes())


def subject(results, name):
    return next(subject for subject in results["subjects"] if subject["name"] == name)


def saved(results, path):
    path.write_text(json.dumps(results))
    return str(path)
