"""A flat OpenDocument text, from which LibreOffice writes a DOCX and an ODT."""

import random

SPACES = {"office": "office", "text": "text", "table": "table", "style": "style",
          "draw": "drawing", "fo": "xsl-fo-compatible", "svg": "svg-compatible"}
CHANGE = ("<office:change-info><dc:creator>editor</dc:creator>"
          "<dc:date>2020-01-01T00:00:00</dc:date></office:change-info>")
SECTIONS = 40


def flat_document():
    chance = random.Random(1)

    def prose(count):
        return " ".join("".join(chance.choices("abcdeéghkmnoöprsuz", k=chance.randint(3, 9)))
                        for _ in range(count))

    def row():
        cells = (f"<table:table-cell><text:p>{prose(2)}</text:p></table:table-cell>" for _ in "abc")
        return f"<table:table-row>{''.join(cells)}</table:table-row>"

    changes = body = ""
    for n in range(SECTIONS):
        changes += (f'<text:changed-region text:id="d{n}"><text:deletion>{CHANGE}'
                    f"<text:p>{'deleted ' * 8}</text:p></text:deletion></text:changed-region>"
                    f'<text:changed-region text:id="i{n}"><text:insertion>{CHANGE}'
                    "</text:insertion></text:changed-region>")
        body += f"""<text:h text:outline-level="1">{prose(3)}</text:h>
            <text:p>{prose(40)}<text:span text:style-name="bold">{prose(1)}</text:span>{prose(30)}.
              <text:note text:note-class="footnote"><text:note-citation>{n + 1}</text:note-citation>
              <text:note-body><text:p>{prose(12)}</text:p></text:note-body></text:note>
              {prose(20)}<text:tab/>{prose(5)}</text:p>
            <text:p>{prose(30)} <text:change text:change-id="d{n}"/><text:change-start
              text:change-id="i{n}"/>{prose(6)}<text:change-end text:change-id="i{n}"/>
              {prose(20)}<office:annotation><text:p>{'comment ' * 5}</text:p></office:annotation>
              <text:line-break/>{prose(9)}</text:p>
            <text:p><draw:frame text:anchor-type="as-char" svg:width="8cm">
              <draw:text-box fo:min-height="1cm"><text:p>{prose(8)}</text:p></draw:text-box>
              </draw:frame></text:p>
            <table:table><table:table-column table:number-columns-repeated="3"/>
              {row()}{row()}</table:table>"""
    spaces = " ".join(f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
                      for prefix, name in SPACES.items())
    return f"""<?xml version="1.0" encoding="UTF-8"?>
        <office:document {spaces} xmlns:dc="http://purl.org/dc/elements/1.1/" office:version="1.3"
          office:mimetype="application/vnd.oasis.opendocument.text">
        <office:automatic-styles><style:style style:name="bold" style:family="text">
          <style:text-properties fo:font-weight="bold"/></style:style></office:automatic-styles>
        <office:body><office:text><text:tracked-changes>{changes}</text:tracked-changes>{body}
        </office:text></office:body></office:document>"""
