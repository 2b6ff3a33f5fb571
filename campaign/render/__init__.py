"""Blocks and charts as terminal text, Markdown, HTML, SVG and LaTeX. It knows no feature."""
