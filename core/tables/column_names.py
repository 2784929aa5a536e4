"""What a column's name suggests about its role, in English and Portuguese."""

import re

from .cells import fold, unaccented

_LABEL_NAME = re.compile(
    r"\b(label|class|target|outcome|category|species|variety|diagnosis|result|group|survived"
    r"|rotulo|classe|alvo|categoria|especie|diagnostico|resultado|grupo|etiqueta|saida)(e?s)?\b"
)
_IDENTIFIER_NAME = re.compile(
    r"(.* )?(id|uid|uuid)|(id|cod|codigo) .*|unnamed \d+"
    r"|index|indice|idx|key|code|cod|codigo|matricula|cpf|n o?|no|nr|num|number|numero"
    r"|(row|line|linha|obs|observation|observacao|sample|amostra|case|record|registro|serial)"
    r"( (no|nr|num|number|names?))?"
    r"|(.* )?(student|roll|matric\w*|registration|enrol+ment|candidate|participant|patient"
    r"|subject|customer|account|employee|id|phone) (no|nr|num|number|code)"
    r"|(n o?|no|n|num|numero) (d[aeo] )?(alun[oa]|estudante|matricula|inscricao|chamada|usp)"
)
_UNIT = re.compile(
    r"[(\[].*[)\]]|\W*|[kcmµμn]?(m|g|s|l|v|w|hz|pa)[²³23]?|\w{1,3}/\w{1,3}|[°º][cf]?|r\$"
    r"|h|min|in|ft|lb|usd|brl|eur|units?|unidades?|years|anos|days|dias|text|texto"
    r"|continuous|discrete|string|time|[cdst]|class|meta|ignore"  # Orange's types and flags
)
_SUMMARY_NAME = re.compile(
    r"(grand |sub ?)?(totals?|totais|sum|soma|somatorio|mean|average|media|median|mediana"
    r"|std|sd|desvio padrao|minimum|maximum|minimo|maximo)( geral)?"
)


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[a-z0-9]+", fold(unaccented(spaced))))


def names_label(name: str) -> bool:
    return _LABEL_NAME.search(_words(name)) is not None


def names_identifier(name: str) -> bool:
    return name in ("#", "N°", "n°") or _IDENTIFIER_NAME.fullmatch(_words(name)) is not None


def names_summary(name: str) -> bool:
    return _SUMMARY_NAME.fullmatch(_words(name)) is not None


def names_unit(name: str) -> bool:
    return _UNIT.fullmatch(fold(name)) is not None
