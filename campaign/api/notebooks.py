"""Whole pages inside a notebook."""

import html


def framed(page: str) -> str:
    size = "width:100%;height:720px;border:0"
    return f'<iframe sandbox="allow-scripts" style="{size}" srcdoc="{html.escape(page)}"></iframe>'
