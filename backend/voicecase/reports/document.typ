// Sets a reports.document.Document. Its strings are only ever shown, never evaluated.
#let doc = json(bytes(sys.inputs.document))
#let imprint = doc.imprint

#let accent = rgb("#17365d")
#let muted = rgb("#555555")
#let alert = rgb("#9c2a00")
#let hairline = 0.4pt + rgb("#c4c9cf")
#let others = ("DejaVu Sans", "Noto Sans CJK SC")

// Users' text: it runs in the direction of its first letter, and a word too long for a line breaks.
#let long-word = regex("[^ \n]{25,}")
#let long-for-a-cell = regex("[^ \n]{16,}")
#let in-parts(word) = word.text.clusters().chunks(6).map(part => box(part.join())).join()
#let words(string, long: long-word) = {
  show long: in-parts
  show regex("[0-9][0-9,.]{0,11} (s|ms|Hz|kHz|dB)($|[ .,;:)])"): found => {
    let end = found.text.match(regex("[ .,;:)]?$")).start
    box(found.text.slice(0, end)) + found.text.slice(end)
  }
  if string.starts-with(regex("[^\p{L}\x{2066}]*[\p{Arabic}\p{Hebrew}]")) {
    block(text(dir: rtl, string))
  } else { string }
}
#let code(string) = text(font: ("DejaVu Sans Mono", ..others), size: 7.6pt, words(string))

#let stamps = (
  if imprint.draft { "DRAFT: not approved, and not for use as evidence" },
  if imprint.synthetic { "SYNTHETIC VOICES: a demonstration, about no real person" },
).filter(stamp => stamp != none)

#set document(title: doc.title, author: if imprint.laboratory == "" { () } else { imprint.laboratory })
#set text(
  font: ("Libertinus Serif", ..others), size: 10.5pt, lang: "en", region: "gb", hyphenate: false,
  ligatures: false,
)
#set par(leading: 0.6em, spacing: 0.95em)
#set list(indent: 0.4em, spacing: 0.8em)
#set enum(indent: 0.4em, spacing: 0.8em)
#show heading: set text(fill: accent, size: 13pt)
#show heading: set block(above: 1.6em, below: 0.8em)
#show heading.where(level: 2): set text(size: 11pt)
#show heading.where(level: 2): set block(above: 1.3em, below: 0.7em)

#set page(
  paper: "a4",
  margin: (x: 23mm, top: 33mm, bottom: 24mm),
  header-ascent: 6mm,
  header: {
    set text(size: 9pt, fill: muted)
    grid(
      columns: (auto, 1fr, auto),
      align: (horizon, horizon, horizon + right),
      if doc.logo { pad(right: 3mm, image("logo.png", height: 12mm, alt: "Laboratory logo")) },
      pad(right: 4mm, text(size: 10.5pt, weight: "bold", fill: accent, words(imprint.laboratory))),
      if stamps.len() > 0 {
        text(fill: alert, weight: "bold", size: 8.5pt, stamps.join(linebreak()))
      } else { doc.title },
    )
    v(-1.5mm)
    line(length: 100%, stroke: 0.8pt + accent)
  },
  footer: context {
    set text(size: 9pt, fill: muted)
    line(length: 100%, stroke: hairline)
    v(-1.5mm)
    [#doc.title #imprint.identifier]
    h(1fr)
    [Page #counter(page).display() of #counter(page).final().first()]
  },
  background: if imprint.draft {
    rotate(-45deg, text(size: 120pt, weight: "bold", fill: rgb("#f1f1f1"), "DRAFT"))
  },
)

#let facts(rows) = table(
  columns: (44mm, 1fr),
  inset: (x: 0pt, y: 3.4pt),
  stroke: (_, y) => if y > 0 { (top: hairline) },
  ..rows.map(row => (
    pad(right: 3mm, text(fill: muted, words(row.label))),
    if row.code { pad(top: 1pt, code(row.value)) } else { words(row.value) },
  )).flatten(),
)

#let data-table(part) = {
  set text(size: 9.2pt)
  set par(leading: 0.5em)
  let cell((column, string)) = if column.code { code(string) } else { words(string, long: long-for-a-cell) }
  // A row stays on one page, unless a cell might be too long for any page.
  set table.cell(breakable: part.rows.flatten().any(cell => cell.len() > 500))
  table(
    columns: part.columns.map(column => column.share * 1fr),
    align: part.columns.map(column => if column.numeric { right } else { left }),
    inset: (x: 4pt, y: 3.6pt),
    stroke: (_, y) => (bottom: if y == 0 { 0.7pt + accent } else { hairline }),
    table.header(..part.columns.map(column => strong(words(column.label, long: long-for-a-cell)))),
    ..part.rows.map(row => part.columns.zip(row).map(cell)).flatten(),
  )
}

#let plot(picture) = {
  image(str(picture.number) + ".svg", width: 100%, alt: picture.title)
  set text(size: 9.5pt)
  [*Figure #picture.number. #picture.title.* #picture.caption]
}

#let picture(part) = block(breakable: false, above: 1.4em, below: 1.4em, {
  align(center, image(part.file, width: part.share * 100%, alt: part.caption))
  text(size: 9.5pt)[*Figure #part.number.* #words(part.caption)]
})

#let signatures(part) = block(breakable: false, above: 1.4em, grid(
  columns: (1fr, 1fr), column-gutter: 12mm, row-gutter: 2.5mm,
  ..for row in (
    person => text(fill: muted, person.role),
    person => [#strong(words(person.name)) \ #words(person.detail)],
    person => [#v(11mm) #line(length: 100%, stroke: 0.5pt) #v(-2mm) #text(size: 9pt, fill: muted)[Signature and date]],
  ) { (part.people.map(row) + ([],)).slice(0, 2) },
))

#let paragraph(part) = if part.tone == "subheading" {
  heading(level: 2, numbering: none, words(part.text))
} else if part.tone == "warning" {
  block(width: 100%, stroke: (left: 2pt + alert), inset: (left: 8pt, y: 3pt), words(part.text))
} else if part.tone == "note" {
  block(text(size: 9.5pt, fill: muted, words(part.text)))
} else {
  block(width: 100%, words(part.text))
}

#let finding(part) = block(
  width: 100%, breakable: false, inset: 11pt, fill: rgb("#f0f4f9"), stroke: (left: 3pt + accent),
  {
    block(below: 0.8em, text(fill: muted, words(part.label)))
    block(below: 1em, text(size: 19pt, weight: "bold", fill: accent, part.value))
    words(part.text)
  },
)

#let show-block(part) = if part.kind == "paragraph" { paragraph(part) } else if part.kind == "finding" {
  finding(part)
} else if part.kind == "picture" { picture(part) } else if part.kind == "signatures" {
  signatures(part)
} else if part.kind == "bullets" {
  (if part.numbered { enum } else { list })(..part.items.map(words))
} else if part.kind == "facts" {
  let short = part.rows.map(row => row.value.len() + 80 * row.value.split("\n").len()).sum() < 2200
  block(breakable: not short, facts(part.rows))
} else if part.kind == "table" {
  let short = part.rows.len() <= 14 and part.rows.flatten().map(str.len).sum(default: 0) < 1200
  block(breakable: not short, data-table(part))
} else {
  block(breakable: false, above: 1.4em, below: 1.4em, grid(
    columns: part.figures.map(_ => 1fr), column-gutter: 7mm, ..part.figures.map(plot),
  ))
}

#block(below: 1em, text(size: 21pt, weight: "bold", fill: accent, doc.title))
#if doc.subtitle != "" { block(below: 1.2em, text(size: 13pt, words(doc.subtitle))) }
#if doc.facts.len() > 0 { facts(doc.facts) }

#for (title, section) in doc.headings.zip(doc.sections) {
  heading(words(title))
  for part in section.blocks { show-block(part) }
}
#if doc.end_mark != "" { block(above: 1.6em, width: 100%, align(center, strong(doc.end_mark))) }
