"""One self-contained HTML page."""

import base64
from dataclasses import dataclass, field

from jinja2 import Environment, PackageLoader, StrictUndefined

from idsbench.reporting.tables import Table


@dataclass(frozen=True)
class Picture:
    name: str
    caption: str
    png: bytes
    pdf: bytes

    def files(self, suffix: str = "") -> dict[str, bytes]:
        return {f"figures/{self.name}{suffix}.png": self.png, f"figures/{self.name}{suffix}.pdf": self.pdf}

    @property
    def source(self) -> str:
        return "data:image/png;base64," + base64.b64encode(self.png).decode()


@dataclass(frozen=True)
class Section:
    title: str
    notes: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    verdict: str = ""
    caveats: list[str] = field(default_factory=list)  # What each of its files has to say.
    subject: str = ""  # What its captions end with, where the title would not do.

    @property
    def lead(self) -> str:
        """The verdict, which is never shown without the caveats."""
        return self.verdict and " ".join(
            [self.verdict, *(f"{caveat.capitalize()}." for caveat in self.caveats)]
        )

    @property
    def shown(self) -> list[Table]:
        return [table for table in self.tables if table.rows]


_TEMPLATES = Environment(
    loader=PackageLoader("idsbench.reporting"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)


def page(title: str, subtitle: str, headline: dict[str, str], sections: list[Section]) -> bytes:
    template = _TEMPLATES.get_template("page.html")
    return template.render(title=title, subtitle=subtitle, headline=headline, sections=sections).encode()
