"""The keywords and types that editors and type checkers see are those of the table of options."""

import inspect
import typing
from collections.abc import Sequence

import emmsp
import pytest
from emmsp._options import CALL_KEYWORDS, TABLE

CALLS = (
    emmsp.backtest,
    emmsp.cross_validation,
    emmsp.forecast,
    emmsp.matches,
    emmsp.report,
    emmsp.tune,
)


def test_options_has_the_keywords_that_every_call_takes():
    shared = {option.keyword for option in TABLE if option.is_shared} - {"h"}
    assert set(emmsp.Options.__annotations__) == {*shared, *CALL_KEYWORDS, "season_length"}


def test_the_calls_own_arguments_are_in_the_table():
    own = {name for call in CALLS for name in inspect.signature(call).parameters}
    listed = {option.keyword for option in TABLE if not option.is_shared}
    assert own - {"df", "h", "options", "kind"} == listed


@pytest.mark.parametrize("option", TABLE, ids=lambda option: option.flag)
def test_types(option):
    hints = [typing.get_type_hints(owner) for owner in (emmsp.Options, *CALLS)]
    annotations = [one[option.keyword] for one in hints if option.keyword in one]
    assert annotations
    for annotation in annotations:
        if annotation is typing.Any:
            assert option.flag in ("future", "freq", "holidays", "above", "below")  # Any objects.
            continue
        kinds = typing.get_args(annotation) or (annotation,)
        literals = [kind for kind in kinds if typing.get_origin(kind) is typing.Literal]
        if option.choices:
            assert {word for one in literals for word in typing.get_args(one)} == {*option.choices}
        assert int in kinds or option.placeholder.split("|")[0] != "N"
        assert Sequence in map(typing.get_origin, kinds) or option.arity in ("one", "none")
