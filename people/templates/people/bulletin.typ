#let red = rgb("#b3261e")
#set document(title: "Bulletin")
#set page(
  margin: (x: 1.6cm, top: 1.4cm, bottom: 2.2cm),
  footer: text(8.5pt, fill: quiet)[
    An arrest is not a conviction. A record may be corrected, sealed or expunged after it is printed,
    so check it before acting, and destroy this page after use. #report.printed
  ],
)

#let rows(pairs) = table(
  columns: (2.9cm, 1fr),
  stroke: (x, y) => (bottom: rule),
  inset: (x: 0pt, y: 4pt),
  ..pairs.map(((label, value)) => (text(fill: quiet, label), value)).flatten(),
)
#let photo(each) = stack(
  spacing: 4pt,
  picture(each.image, width: 100%, alt: "Photo"),
  text(9pt, fill: quiet, each.caption),
)
#let listed(title, list) = {
  text(12pt, fill: navy, weight: "bold", title)
  v(-0.7em)
  if list.rows == () { par[None recorded.] } else { rows(list.rows) }
  if list.more > 0 { v(-0.5em); par(text(fill: quiet)[And #list.more more.]) }
}

#let warning = block(stroke: 2pt + red, inset: 8pt, width: 100%, below: 0pt)[
  #text(14pt, fill: red, weight: "bold")[For officers only. Do not show this to a witness.] \
  Seeing it would taint any later viewing or lineup. Do not put it up where a witness could see it.
  #if report.demonstration [\ *This is a demonstration. Every person in it is invented.*]
]

#let record = {
  text(11pt, fill: quiet)[#report.department · Bulletin]
  v(-0.2em)
  par(text(22pt, fill: navy, weight: "bold", report.name))
  grid(
    columns: (6.6cm, 1fr),
    gutter: 0.7cm,
    if report.portrait == none { text(fill: quiet)[No photo of their face.] } else { photo(report.portrait) },
    text(11.5pt, rows(report.facts)),
  )
  if report.photos != () { grid(columns: (2.9cm,) * 5, gutter: 0.35cm, ..report.photos.map(photo)) }
  grid(
    columns: (1fr, 1fr),
    gutter: 0.7cm,
    listed("Scars, marks and tattoos", report.marks),
    listed("Latest bookings", report.bookings),
  )
}

// A record that is too tall is set wider and scaled down, so that it never reaches a second page.
#grid(
  rows: (auto, 1fr),
  row-gutter: 0.5cm,
  warning,
  layout(room => {
    let set-at(factor) = block(width: room.width / factor, breakable: false, record)
    let fits(factor) = measure(set-at(factor)).height * factor <= room.height
    let factor = range(20, 1, step: -1).map(step => step / 20).find(fits)
    place(scale(factor * 100%, origin: top + left, reflow: true, set-at(factor)))
  }),
)
