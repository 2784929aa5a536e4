"""Bytes become the text that was written."""

import locale
import sys
from itertools import combinations, product

import pytest

from losslab.core.plumbing.decoding import text_of


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_one_accented_word_after_megabytes_of_numbers(encoding):
    text = '{"points": [' + "[1.5, 2.5, -1],\n" * 200_000 + '], "name": "extensão"}'
    assert text_of(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "text",
    [
        "BMI,age,class\n22,30,a\n",
        '# coding: cp1252\nname = "ação"\n',
        '{"title": "x+AGEAYgBj- y ~{<:Ky2;S{#,NpJ)l6HK!#~}"}',
        '{"title": "<meta charset=koi8-r> η 😀"}',
        "",
    ],
)
def test_text_that_resembles_something_else(text):
    assert text_of(text.encode()) == text


ROWS = "\r\n2,1;6,4;0\r\n5,4;3,1;1" * 10


@pytest.mark.parametrize("names", ["nota;frequência;y", "área m²;preço;y"])
def test_a_few_portuguese_words_among_numbers(names):
    assert text_of((names + ROWS).encode("cp1252")) == names + ROWS


def test_one_accent_is_enough():
    plain = combinations(["pH", "acidez", "peso", "altura", "idade", "nota", "x", "classe"], 2)
    accented = ["óleo", "média", "nível", "saída", "pressão", "mês", "número", "água", "preço"]
    tables = [";".join([*two, third]) + ROWS for two, third in product(plain, accented)]
    misread = [text for text in tables if text_of(text.encode("cp1252")) != text]
    assert misread == []


@pytest.mark.parametrize(
    ("system", "own", "written_in", "names"),
    [
        ("win32", "cp1251", "cp1251", "длина;ширина;вид"),
        ("win32", "cp932", "cp932", "長さ;幅;種類"),
        ("win32", "cp936", "gbk", "长度;宽度;种类"),
        ("win32", "cp1251", "utf-8", "área;preço;y"),
        ("win32", "cp65001", "cp1252", "área;preço;y"),
        ("linux", "KOI8-R", "cp1252", "área;preço;y"),
    ],
)
def test_only_windows_has_a_code_page_of_its_own(monkeypatch, system, own, written_in, names):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        patch.setattr(locale, "getencoding", lambda: own)
        text = text_of((names + ROWS).encode(written_in))
    assert text == names + ROWS


def test_a_sorted_table_whose_second_class_has_the_first_accent():
    text = "a;b;c\n" + "2,1;6,4;doente\n" * 20_000 + "5,4;3,1;saudável\n" * 20_000
    assert text_of(text.encode("cp1252")) == text


@pytest.mark.parametrize("content", [b"\x89PNG\r\n\x1a\n" + bytes(99), bytes(range(256)) * 9])
def test_what_is_not_text(content):
    assert text_of(content) is None
