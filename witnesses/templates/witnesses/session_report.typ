#set document(title: report.title + ": report")
#set text(10pt)
#set page(margin: 1.8cm, footer: footer[#report.title · #report.printed])
#show heading: set block(above: 1.1em, below: 0.6em)
#set table(inset: (left: 0pt, right: 8pt, y: 3.2pt))

#masthead(report.title + ": report", size: 19pt)
#if not report.is_lineup { notice(only-a-lead) } else if report.demonstration { notice[] }
#facts((("Case", report.case), ("Witness", report.witness)) + report.facts)

#for given in report.instructions { instructions(given) }
#if report.instructions == () [
  == Instructions
  The witness acknowledged none.
]

== Result
#{
  // Among many, the photo that matters would be too small to judge.
  let picked = report.photos.filter(each => each.picked and not report.is_lineup)
  grid(
    columns: (1fr,) + (3.2cm,) * picked.len(),
    column-gutter: 12pt,
    strong(report.outcome) + facts(report.result),
    ..picked.map(framed),
  )
}
#if report.words != "" {
  block(sticky: true, below: 0.6em, small[How sure they are, in the witness’s own words])
  quoted(report.words)
}

#let signatures = block(breakable: false, {
  [== Signatures]
  small[We confirm that this is a true record of the instructions, the photos and the answer.]
  let line(label) = block(width: 100%, stroke: (top: 0.5pt), inset: (top: 4pt), small(label))
  for who in ("Witness", "Administrator") + if report.interpreter { ("Interpreter",) } else { () } {
    block(above: 0.95cm, below: 0pt, grid(
      columns: (2fr, 1.5fr, 1fr),
      column-gutter: 12pt,
      line(who + "’s signature"), line[Name], line[Date and time],
    ))
  }
  for signed in report.signed { par(signed) }
})
#let photos-heading = [
  == Photos, as shown
  #block(sticky: true, small[
    #report.photos_note
    #if report.photos.any(each => each.mark != "") [The frames were added for this report.]
    #for (why, places) in report.withheld [Photo #places: #why. ]
  ])
]
// The largest photos that leave room for the signatures on the same page.
#let sheet(width, height) = {
  let count = report.photos.len()
  let (gap, label) = if count > 24 { (4pt, 6.5pt) } else { (10pt, 10pt) }
  let fitting(columns) = {
    let rows = calc.ceil(count / columns)
    let tall = (height - gap * (rows - 1)) / rows - label * 1.3
    calc.min((width - gap * (columns - 1)) / columns, tall * 0.8, 6cm)
  }
  let columns = range(1, count + 1).sorted(key: fitting).last()
  set text(label)
  grid(
    columns: (fitting(columns),) * columns,
    gutter: gap,
    ..report.photos.map(each => stack(
      spacing: label * 0.5,
      framed(each, weight: gap * 0.3),
      box(height: label * 0.75)[
        #if each.mark == "" { each.place } else { strong(each.place) }
        #if each.mark != "" and count <= 24 { strong(text(fill: navy, if each.picked [Picked] else [Similar])) }
      ],
    )),
  )
}

// Words that overflow the first page share the second with the photos, while half of it is left.
#context {
  let (width, height) = (page.width - 3.6cm, page.height - 3.6cm)
  let left = page.height - 1.8cm - here().position().y
  let fresh = here().page() == 1 or left < height / 2
  if fresh { pagebreak(weak: true) }
  let taken = measure(photos-heading + signatures, width: width).height + 1.6cm
  photos-heading
  if report.photos != () { sheet(width, if fresh { height } else { left } - taken) }
  signatures
}
