"""Whether a typed message is a plain yes or a plain no."""


def is_plain_yes(text: str) -> bool:
    return text.strip(" .!。！").lower() in ("yes", "yes please", "confirm", "sí", "确认", "是的")


def is_plain_no(text: str) -> bool:
    return text.strip(" .!。！").lower() in ("no", "no thanks", "不", "不要")
