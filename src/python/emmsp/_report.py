"""An HTML report, for a notebook to show or a file to keep."""

import os
from dataclasses import dataclass, field
from html import escape
from pathlib import Path


@dataclass(frozen=True)
class Report:
    """One page of charts that opens offline. A notebook shows it as a cell's value."""

    html: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the page to a file."""
        Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles and script apart from the notebook's.
        return (
            f'<iframe srcdoc="{escape(self.html)}" sandbox="allow-scripts" title="emmsp report" '
            'style="width: 100%; height: 800px; border: 0; resize: vertical"></iframe>'
        )
