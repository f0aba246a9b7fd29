// What the pack, a session's report and its key have in common.
#show heading: set text(fill: navy)
#show heading.where(level: 1): set text(16pt)
#show heading: set block(above: 1.4em, below: 0.7em)
#set table(stroke: (x, y) => (bottom: rule), inset: (left: 0pt, right: 8pt, y: 4pt))

#let small(body) = text(9pt, fill: quiet, body)
#let footer(body) = context {
  set text(8.5pt, fill: quiet)
  [#body #h(1fr) Page #counter(page).display("1 of 1", both: true)]
}
#let masthead(title, size: 24pt) = {
  block(below: 0.9em, text(12pt, fill: quiet, report.department))
  block(above: 0pt, text(size, fill: navy, weight: "bold", title))
}
#let notice(body) = block(fill: rgb("#e8eff7"), inset: 9pt, width: 100%)[
  #if report.demonstration [*This is a demonstration. Every person in it is invented.* \ ]
  #body
]
#let only-a-lead = [
  *A pick from a mug book is a lead, not an identification:* a mug book has no fillers, so a
  mistaken pick always falls on someone with a record.
]
#let facts(rows) = table(
  columns: (3.7cm, 1fr),
  ..rows.map(((label, value)) => (text(fill: quiet, label), value)).flatten(),
)
#let listing(columns, heads, rows) = table(
  columns: columns,
  table.header(..heads.map(head => small(strong(head)))),
  ..rows.flatten(),
)
#let quoted(words) = block(stroke: (left: 2pt + navy), inset: (left: 9pt, y: 3pt), words)
#let instructions(given) = [
  == Instructions, as shown
  #block(sticky: true, small(given.note))
  #list(..given.lines)
]
#let framed(each, weight: 3pt) = {
  let frame = if each.mark == "" { rule } else {
    (paint: navy, thickness: weight, dash: if each.picked { none } else { "dashed" })
  }
  let outset = if each.mark == "" { 0pt } else { weight * 0.8 }
  box(stroke: frame, outset: outset, picture(each.image, width: 100%, alt: "Photo " + str(each.place)))
}
