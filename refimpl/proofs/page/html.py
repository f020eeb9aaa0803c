"""The templates beside this file, with everything that they need put inline."""

import base64
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from refimpl import __version__
from refimpl.proofs.drawing.playgrounds import LEVELS
from refimpl.proofs.engine.display import in_a_line
from refimpl.proofs.engine.evidence import STANDARD_ERRORS
from refimpl.proofs.engine.shown import Tally
from refimpl.proofs.engine.worlds import SAMPLES, Evidence

HERE = Path(__file__).parent
SIGNATURE = '<meta name="generator" content="refimpl proofs">'


def render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        inline=lambda name: Markup((HERE / name).read_text(encoding="utf-8")),
        font=lambda name: "data:font/woff2;base64," + base64.b64encode((HERE / "fonts" / name).read_bytes()).decode(),
        signature=Markup(SIGNATURE),
        version=__version__,
        tally=Tally.of,
        in_a_line=in_a_line,
        Evidence=Evidence,
        LEVELS=LEVELS,
        SAMPLES=SAMPLES,
        STANDARD_ERRORS=STANDARD_ERRORS,
    )
    return environment
