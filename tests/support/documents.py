"""Small documents for tests. In a line, what follows a tab is set against the right margin."""

from io import BytesIO

import pypdfium2
from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

LINES_PER_PAGE = 36


def make_pdf(lines):
    """A text PDF, the same bytes each time. Figures are drawn before their labels, as many programs do."""
    output = BytesIO()
    canvas = Canvas(output, pagesize=A4, invariant=True)
    for start in range(0, max(len(lines), 1), LINES_PER_PAGE):
        rows = [(780 - 20 * n, line.split("\t")) for n, line in enumerate(lines[start : start + LINES_PER_PAGE])]
        for y, cells in rows:
            for column, cell in enumerate(reversed(cells[1:])):
                canvas.drawRightString(535 - 90 * column, y, cell)
        for y, cells in rows:
            canvas.drawString(60, y, cells[0])
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def make_scan(lines, file_format="PNG"):
    """A picture of that PDF's first page, at 200 dots an inch. With "PDF", a PDF that has no text layer."""
    document = pypdfium2.PdfDocument(make_pdf(lines))
    output = BytesIO()
    document[0].render(scale=200 / 72, grayscale=True).to_pil().save(output, file_format, resolution=200)
    document.close()
    return output.getvalue()
