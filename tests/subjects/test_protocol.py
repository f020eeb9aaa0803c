import json
import math
from pathlib import Path

import numpy as np
import pytest
from jsonschema import Draft202012Validator, ValidationError

from refimpl.errors import RefimplError
from refimpl.runner.subjects import channel, from_command, patience, protocol
from refimpl.runner.subjects.patience import Patience
from refimpl.suite.declarations import CHOICES
from tests.subjects.support import LINE, SCHEMA, named, puppet, validate


@pytest.fixture(scope="module")
def subject():
    with puppet() as subject:
        yield subject


def test_the_handshake(subject):
    assert (subject.name, subject.version, subject.declarations.weights) == ("puppet", "2", True)


@pytest.mark.parametrize(
    "deed",
    [
        "print('Loading...'); print([1, 2]); print({'id': 1})",
        "os.write(1, b'\\xff\\xfe\\n' * 9999); os.write(2, b'e' * 10**6)",
        "print(json.dumps({**reply, 'id': request['id'] - 1, 'values': {}}))",
        "sys.stdout.reconfigure(newline='\\r\\n')",
    ],
)
def test_stray_output_costs_nothing(subject, deed):
    assert subject.ask(named(deed)).values == {"r2": 0.64}


@pytest.mark.parametrize(
    ("deed", "words"),
    [
        ("sys.exit('out of memory')", "exited with status 1\nout of memory"),
        ("sys.exit()", "exited with status 0"),
        ("print('50%', end='')", "not one line of JSON"),
        ("print(json.dumps(reply, indent=1))", "not one line of JSON"),
        ("reply = [reply]", "not a JSON object"),
        ("reply['id'] += 5", "has the id"),
        ("reply['id'] = [1]", "has the id"),
        ("del reply['status']", '"status" must be one of'),
        ("reply['values'] = [1]", '"values" must map'),
        ("reply['warnings'] = 3", '"warnings" must be a list'),
        ("reply['values'] = {'coef': [[1], [2, 3]]}", "'coef' is not a number"),
        ("reply['values'] = {'coef': 10**400}", "'coef' is not a number"),
        ("reply['values'] = {'coef': {'dtype': 'float64', 'shape': [10**12], 'hex': ''}}", "'coef' is not a number"),
        ("print('{\"id\":' + '[' * 10**5)", "not one line of JSON"),
        ("subprocess.Popen([sys.executable, '-S', '-c', 'import time; time.sleep(600)']); os._exit(9)", "status 9"),
    ],
)
def test_a_broken_reply_costs_one_case(subject, deed, words):
    reply = subject.ask(named(deed))
    assert (reply.status, words in reply.message) == ("crashed", True), reply
    assert subject.ask(LINE).status == "answered"


def test_an_endless_line_is_cut_off(monkeypatch):
    monkeypatch.setattr(channel, "LONGEST_REPLY", 2**20)
    with puppet() as subject:
        assert "more than 1 MiB" in subject.ask(named("while True: print('9' * 9999, end='')")).message
        assert subject.ask(LINE).status == "answered"


def test_chatter_does_not_put_off_the_deadline_and_is_shown():
    with puppet(timeout=0.2) as subject:
        reply = subject.ask(named("while True: print('iterating', flush=True); time.sleep(0.01)"))
    assert (reply.status, reply.message.endswith("iterating")) == ("hung", True)


def test_a_subject_that_stops_reading_cannot_block_a_large_request():
    large = LINE.take(np.zeros(50_000, int))
    with puppet(timeout=0.2, ON_ECHO="print(json.dumps(reply), flush=True); time.sleep(600)") as subject:
        assert subject.ask(large).status == "hung"


def test_text_from_a_subject_is_short_and_cannot_drive_the_terminal(subject):
    reply = subject.ask(named("reply.update(status='refused', message='\\x1b[2J\\ud800' + 'x' * 10**5)"))
    assert reply.message == " [2J " + "x" * (protocol.LONGEST_TEXT - 5)


def test_special_values_in_each_spelling(subject):
    reply = subject.ask(named("reply['values'] = {'t': ['NaN', None, 'Infinity', '-Infinity', 5e-324]}"))
    np.testing.assert_equal(reply.values["t"], [math.nan, math.nan, math.inf, -math.inf, 5e-324])


@pytest.mark.parametrize(
    ("hook", "words"),
    [
        ({"ON_HELLO": "reply['protocol'] = 2"}, "speaks protocol 2"),
        ({"ON_HELLO": "reply['declarations'] = {'wieghts': True}"}, "did you mean weights"),
        ({"ON_HELLO": "sys.exit('no such package')"}, "no such package"),
        ({"ON_ECHO": "reply['values'] = [float('%.15g' % float(v)) for v in reply['values']]"}, "came back as 0.3\\."),
        ({"ON_ECHO": "reply['values'] = [None if type(v) is str else v for v in reply['values']]"}, "inf came back"),
        ({"ON_ECHO": "reply['values'].pop()"}, "got back the shape"),
    ],
)
def test_no_verdict_without_a_sound_handshake_and_echo(hook, words):
    with pytest.raises(RefimplError, match=words), puppet(**hook):
        pass


def test_a_missing_program():
    with pytest.raises(RefimplError, match="no-such-program could not start"), from_command(["no-such-program"]):
        pass


def test_one_that_always_hangs_is_given_up(monkeypatch):
    monkeypatch.setattr(patience, "SILENT_BUDGET", 0.1)
    with puppet(timeout=0.1, ON_FIT="time.sleep(600)") as subject:
        replies = [subject.ask(LINE) for _ in range(1000)]
    assert {reply.status for reply in replies} == {"hung"}
    assert sum("not asked" in reply.message for reply in replies) == 998


def test_the_wait_is_longest_for_the_first_case_and_shortest_after_a_hang():
    waits = Patience(10)
    assert waits.for_case == 30
    waits.note_reply(0.4)
    assert waits.for_case == 10
    waits.note_loss(10, hung=True)
    assert (waits.for_case, waits.is_spent) == (2, False)


@pytest.mark.parametrize("packed", [False, True])
def test_requests_follow_the_schema(packed):
    Draft202012Validator.check_schema(SCHEMA)
    for request in protocol.hello_request(), protocol.echo_request(packed), protocol.fit_request(LINE, packed):
        validate(json.loads(json.dumps({"id": 0, **request}, allow_nan=False)), "request")


@pytest.mark.parametrize("reply", [{}, {"status": "answered"}, {"status": "answered", "values": {"r2": "high"}}])
def test_the_schema_rejects_broken_replies(reply):
    with pytest.raises(ValidationError):
        validate({"id": 2, **reply}, "reply")


def test_the_schema_lists_the_declarations():
    listed = SCHEMA["$defs"]["declarations"]["properties"] | {"dtypes": SCHEMA["$defs"]["dtype"]}
    assert {name: tuple(rule["enum"]) for name, rule in listed.items()} == CHOICES


def test_the_documented_conversation_follows_the_schema():
    page = (Path(__file__).parents[2] / "docs" / "protocol.md").read_text(encoding="utf-8")
    lines = [json.loads(line) for line in page.split("```jsonl\n")[1].split("```")[0].splitlines()]
    for line, part in zip(lines, ["request", "reply"] * 3, strict=True):
        validate(line, part)
    packed = json.loads(page.split("```json\n")[1].split("```")[0])
    assert protocol.read_values({"coef": packed})["coef"].tolist() == [1, 0.1]
