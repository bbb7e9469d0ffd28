import ast
import gettext
import io
import re
from string import Formatter

import pytest
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from roadjury.engine.cards.words import words_in
from roadjury.engine.languages import ENGLISH, LANGUAGES
from scripts.translations import ROOT, catalogue_path, source_texts

TRANSLATED = sorted(LANGUAGES.keys() - {ENGLISH.code})


def catalogue(code):
    with catalogue_path(code).open("rb") as file:
        return read_po(file)


def placeholders_and_keys(text):
    return sorted({name for _, name, _, _ in Formatter().parse(text) if name}), re.findall(
        r"\([A-Z0]\)", text
    )


def test_every_text_that_the_source_translates_is_collected():
    collected = {message.id[0] if message.pluralizable else message.id for message in source_texts()}
    paths = [path for folder in ("engine", "sessions", "gui") for path in (ROOT / folder).rglob("*.py")]
    sources = [text for path in paths if re.search(r"\btr(_count)?\(", text := path.read_text("utf-8"))]
    calls = [node for text in sources for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call)]
    texts = [call.args[0] for call in calls if re.search(r"\btr(_count)?$", ast.unparse(call.func))]
    literals = {text.value for text in texts if isinstance(text, ast.Constant)}
    assert len(literals) > 100
    assert literals <= collected


@pytest.mark.parametrize("code", TRANSLATED)
def test_a_catalogue_translates_every_text_and_keeps_its_placeholders_and_keys(code):
    messages = [message for message in catalogue(code) if message.id]
    assert {(m.context, m.id) for m in messages} == {(m.context, m.id) for m in source_texts() if m.id}
    for message in messages:
        english, forms = (
            (message.id[0], message.string) if message.pluralizable else (message.id, [message.string])
        )
        assert all(forms), english
        assert all(placeholders_and_keys(form) == placeholders_and_keys(english) for form in forms), english


@pytest.mark.parametrize("code", TRANSLATED)
def test_the_compiled_catalogue_is_that_of_the_po_file(code):
    write_mo(compiled := io.BytesIO(), catalogue(code))
    files = compiled.getvalue(), catalogue_path(code).with_suffix(".mo").read_bytes()
    wanted, shipped = (gettext.GNUTranslations(io.BytesIO(each))._catalog | {"": ""} for each in files)
    assert shipped == wanted


def test_words_inflect_and_numbers_and_plurals_follow_the_language():
    french = LANGUAGES["fr"]
    assert (
        words_in(french).describe_rule(0)
        == "vitesse très lente, accélération légère, freinage léger, écart léger"
    )
    assert [french.tr_count("{count} vote", "{count} votes", count) for count in (1, 2)] == [
        "1 vote",
        "2 votes",
    ]
    assert (french.number(2.25, 2), ENGLISH.number(2.25, 2)) == ("2,25", "2.25")
    assert [code for code, language in LANGUAGES.items() if not language.provenance] == ["en"]
