"""Lets a result show itself, in a terminal and in Jupyter."""


class Summary:
    def _rows(self) -> list[tuple[str, str]]:
        """Names and values, as text."""
        raise NotImplementedError

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}: {text}" for name, text in self._rows())
        return f"<{type(self).__name__} {fields}>"

    def _repr_html_(self) -> str:
        from html import escape

        cell = '<{0} style="text-align: left">{1}</{0}>'.format
        rows = (cell("th", escape(name)) + cell("td", escape(text)) for name, text in self._rows())
        return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"
