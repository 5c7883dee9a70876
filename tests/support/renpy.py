"""Translation files as Ren'Py's Generate Translations writes them."""

from hashlib import md5


def block(label, code, said=None, *, language="german", before=(), suffix=""):
    """`code` is the statement in the script, and `said` its translation."""
    digest = md5("".join(f"{one}\r\n" for one in (*before, code)).encode()).hexdigest()[:8]
    body = [*(f"# {one}" for one in (*before, code)), *before, said or code]
    head = f"# game/script.rpy:1\ntranslate {language} {label}_{digest}{suffix}:\n\n"
    return head + "".join(f"    {line}\n" for line in body) + "\n"


def strings(*texts, language="german"):
    """Each is a source text, or that and its translation."""
    pairs = ((one, one) if isinstance(one, str) else one for one in texts)
    body = "".join(f'    # game/script.rpy:1\n    old "{old}"\n    new "{new}"\n\n' for old, new in pairs)
    return f"translate {language} strings:\n\n{body}"
