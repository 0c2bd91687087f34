"""Texts in other languages, with no flag."""

import pytest
import spacy
import srsly
from spacy.cli.train import train
from typer.testing import CliRunner

import spacy_qsum
import spacy_toc
from spacy_toc.cli import app
from spacy_toc.common.lang.profile import get_profile
from spacy_toc.common.ml.rouge import tokenize

TEXTS = {
    "de": "Die Bußgeldvorschriften gelten für alle Betriebe. Wer gegen die Bußgeldvorschriften "
    "verstößt, zahlt bis zu 500 Euro. Die Kantine öffnet jeden Tag um zwölf Uhr.",
    "fr": "La qualité de l'eau est contrôlée chaque été. La qualité de l'eau dépend des pluies. "
    "Le musée de la ville ferme le lundi, et la bibliothèque ferme le dimanche.",
    "es": "La cosecha de aceitunas empieza en noviembre. "
    "La cosecha de aceitunas dura seis semanas. "
    "El camión sale del pueblo por la mañana y vuelve por la noche.",
    "ru": "Очистка воды идёт в три этапа. Очистка воды занимает два часа. "
    "Музей закрыт по понедельникам, а библиотека по воскресеньям.",
    "zh": "水库位于山谷。雨季的水库很满。工人每年清理水库，村民依靠水库。博物馆星期一关门。",
    "ja": "温泉旅館は山の中にあります。温泉旅館の料理は有名です。博物館は月曜日に閉まります。",
}
ENGLISH = (
    "The night ferry to the island leaves at nine, and it returns in the morning with the post. "
    "Tickets for the ferry are sold on the pier, and they cost twelve pounds."
)
DUTCH = (
    "De dijk beschermt het dorp tegen de zee. In de winter van dat jaar brak de dijk op twee "
    "plaatsen, en het water stond wekenlang in de straten van het dorp. "
)


@pytest.fixture(scope="module")
def nlp():
    return spacy_toc.load()


def title(nlp, text):
    with nlp.select_pipes(enable=["toc_title_generator"]):
        return nlp(text)._.toc_sections[0]["title"]


@pytest.mark.parametrize(
    ("lang", "expected"),
    [
        ("de", "Bußgeldvorschriften"),
        ("fr", "Qualité de l'eau"),
        ("es", "Cosecha de aceitunas"),
        ("ru", "Очистка воды"),
        ("zh", "水库"),
        ("ja", "温泉旅館"),
    ],
)
def test_the_language_is_found_and_titles_are_its_own_phrases(nlp, lang, expected):
    assert spacy_toc.contents(nlp(TEXTS[lang])).lang == lang
    assert title(nlp, TEXTS[lang]).startswith(expected)


@pytest.mark.parametrize("text", [ENGLISH, "Pumps.", "numpy scipy pandas torch jax flax optax", ""])
def test_english_and_scraps_stay_english(nlp, text):
    assert spacy_toc.contents(nlp(text)).lang == "en"


def test_a_language_that_is_given_holds():
    own = spacy.blank("en")
    own.add_pipe("toc_segmenter")
    for nlp, lang in (
        (own, "en"),
        (spacy_toc.load(lang="en"), "en"),
        (spacy_toc.load(lang="it"), "it"),
    ):
        assert spacy_toc.contents(nlp(TEXTS["de"])).lang == lang


def test_an_untrained_language_gets_a_title_and_a_note(tmp_path):
    (file := tmp_path / "dijk.txt").write_text(DUTCH * 3, "utf-8")
    run = CliRunner().invoke(app, ["generate", str(file)])
    assert "ijk" in run.stdout or "orp" in run.stdout
    assert run.exit_code == 0 and "(nl)" in run.stderr


@pytest.mark.parametrize(
    ("question", "source", "answer"),
    [
        ("Wie hoch ist das Bußgeld?", "de", "500 Euro"),
        ("Quand le musee ferme-t-il ?", "fr", "le lundi"),
        ("¿Cuándo sale el camion?", "es", "por la mañana"),
        ("Сколько времени занимает очистка?", "ru", "два часа"),
        ("博物馆什么时候关门？", "zh", "星期一"),
        ("博物館はいつ閉まりますか", "ja", "月曜日"),
        ("How much does a ticket cost?", "en", "twelve pounds"),
    ],
)
def test_questions_find_their_language_in_a_mixed_collection(question, source, answer):
    summary = spacy_qsum.load().index(TEXTS | {"en": ENGLISH}).summarize(question)
    assert summary.sentences[0].source == source and answer in summary.sentences[0].text


def test_rouge_sees_every_script():
    assert tokenize("Größe der Вода 水库 カナ", "de") == ["grösse", "der", "вода", *"水库カナ"]


def test_titles_can_be_trained_on_in_another_language(nlp, tmp_path, request):
    children = [
        {"title": "Wassergüte", "text": TEXTS["de"]},
        {"title": "Euro", "text": TEXTS["de"]},
    ]
    srsly.write_jsonl(trees := tmp_path / "trees.jsonl", [{"children": children}])
    overrides = {"paths.train": str(trees), "paths.dev": str(trees), "training.max_steps": 5}
    config = request.config.rootpath / "configs/titles_local.cfg"
    train(config, tmp_path, overrides=overrides | {"nlp.lang": "de"})
    trained = spacy.load(tmp_path / "model-last")
    titler = trained.get_pipe("toc_title_generator").titler
    assert titler.language == "de" and titler.proposer.reads_forms
    assert title(trained, TEXTS["de"]) in TEXTS["de"]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Резервную копию ключей", "Резервная копия ключей"),
        ("Прав и свобод", "Права и свободы"),
        ("Целевые атаки", "Целевые атаки"),
        ("Смарт-карте", "Смарт-карта"),
        ("СМИ и Linux", "СМИ и Linux"),
    ],
)
def test_a_russian_title_stands_in_the_nominative(written, expected):
    assert get_profile("ru").as_title(written) == expected


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("联合国大会每年召开。各国代表出席联合国大会。联合国大会通过决议。", "联合国大会"),
        ("一般の人々が来ます。一般の人々は無料です。一般の人々の入口はこちらです。", "一般"),
    ],
)
def test_an_unspaced_title_has_whole_words(nlp, text, word):
    assert word in title(nlp, text)


def test_an_elided_word_is_no_keyword():
    collection = spacy_qsum.load().index(TEXTS["fr"])
    assert collection.summarize("Qu'est-ce qu'on contrôle chaque été ?").missing == []
