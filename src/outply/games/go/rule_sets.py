"""The sets of rules that people play by. Here they differ in how the end is counted."""

import re

CHINESE, ING, AGA, NEW_ZEALAND, TROMP_TAYLOR, JAPANESE, KOREAN = range(7)
NAMES = ("chinese", "ing", "aga", "new-zealand", "tromp-taylor", "japanese", "korean")
SGF_NAMES = ("Chinese", "GOE", "AGA", "NZ", "Tromp-Taylor", "Japanese", "Korean")
CHOICES = f"{', '.join(NAMES[:-1])} or {NAMES[-1]}"

_KATAGO_AREA = r"ko[a-z]+scoreareataxnonesui[01](button0)?"
_SPELLINGS = (
    rf"(chinese|china|cn|中[国國]|{_KATAGO_AREA}whbn(fpok\d)?)",
    r"(ing|ings|goe|sst|[应應]氏)",
    rf"(aga|american|bga|french|{_KATAGO_AREA}whbn1(fpok\d)?)",
    r"(nz|newzealand)",
    rf"(tt|tromptaylor|{_KATAGO_AREA}(whb0)?(fpok\d)?)",
    r"(japanese|japan|jpn?|日本|ko[a-z]+scoreterritorytaxsekisui[01](fpok\d)?)",
    r"(korean|korea|kr|한국|[韩韓][国國])",
)
_TRIMMINGS = r"(rules?|kgs|ogs|[12]\d{3}|[规規][则則]|ルール|룰)*"


def named(text: str) -> int | None:
    """As programs and people spell them. A remark may follow a comma or stand in brackets."""
    plain = re.sub(r"[,(].*|[\W_]", "", text[:200].lower())
    found = (re.fullmatch(spelling + _TRIMMINGS, plain) for spelling in _SPELLINGS)
    return next((number for number, match in enumerate(found) if match), None)
