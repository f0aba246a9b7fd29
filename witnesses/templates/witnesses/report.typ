#set document(title: "Disclosure pack: " + report.title)
#set page(margin: (x: 2cm, y: 2.1cm), footer: context {
  set text(8.5pt, fill: quiet)
  [#report.title · Disclosure pack #h(1fr) Page #counter(page).display("1 of 1", both: true)]
})
#show heading: set text(fill: navy)
#show heading.where(level: 1): set text(16pt)
#show heading: set block(above: 1.4em, below: 0.7em)
#set table(stroke: (x, y) => (bottom: rule), inset: (left: 0pt, right: 8pt, y: 4pt))

#let small(body) = text(9pt, fill: quiet, body)
#let facts(rows) = table(
  columns: (3.7cm, 1fr),
  ..rows.map(((label, value)) => (text(fill: quiet, label), value)).flatten(),
)
#let listing(columns, heads, rows) = table(
  columns: columns,
  table.header(..heads.map(head => small(strong(head)))),
  ..rows.flatten(),
)
#let photo(each) = {
  let frame = if each.mark == "" { rule } else {
    (paint: navy, thickness: 3pt, dash: if each.picked { none } else { "dashed" })
  }
  set par(spacing: 0.6em, leading: 0.4em)
  box(stroke: frame, outset: if each.mark == "" { 0pt } else { 2.5pt }, picture(each.image, width: 100%, alt: "Photo " + str(each.place)))
  set text(9pt)
  par[*#each.place* #h(0.3em) #small(each.role) #h(1fr) #text(6.5pt, font: "DejaVu Sans Mono", fill: quiet, each.hash)]
  if each.mark != "" { par(text(fill: navy, weight: "bold", each.mark)) }
  if each.name != "" { par(each.name) }
}

#text(12pt, fill: quiet, report.department)
#v(-0.6em)
#text(24pt, fill: navy, weight: "bold")[Disclosure pack: #report.title]

#block(fill: rgb("#e8eff7"), inset: 9pt, width: 100%)[
  #if report.demonstration [*This is a demonstration. Every person in it is invented.* \ ]
  This is the record of every description, mug-book viewing and lineup in the case, abandoned ones
  included. *A pick from a mug book is a lead, not an identification:* a mug book has no fillers, so
  a mistaken pick always falls on someone with a record.
]
#facts(report.facts)

== Witnesses
#if report.witnesses == () [None.] else {
  listing((1fr, 1.4fr, auto), ("Witness", "Contact", "Language"), report.witnesses)
}

#for each in report.exposures [
  === What #each.witness was shown in other cases
  #facts(each.rows)
]

== Witness sessions
#if report.sessions == () [None.] else {
  listing(
    (auto, 1fr, auto, auto, 1.5fr),
    ("No.", "Witness", "Procedure", "Started", "Outcome"),
    report.sessions.enumerate(start: 1).map(((n, s)) => (str(n), s.witness, s.kind, s.started, s.outcome)),
  )
}

== Suspects
#if report.suspects == () [None was named.] else {
  listing((1fr, auto, auto, 1.5fr), ("Suspect", "As", "Named", "Grounds"), report.suspects)
}

== Overrides
#if report.overrides == () [None was requested.]
#for override in report.overrides { block(breakable: false, facts(override)) }

#for (number, session) in report.sessions.enumerate(start: 1) [
  #pagebreak(weak: true)
  = Session #number: #session.kind, #session.witness
  #facts(session.facts)

  == Result
  #facts(session.result)

  #if session.statements != () [
    == In the witness’s own words
    #for (index, (when, words)) in session.statements.enumerate() {
      block(sticky: true, below: 0.6em, small((if index == 0 { "Recorded " } else { "Added " }) + when))
      block(stroke: (left: 2pt + navy), inset: (left: 9pt, y: 3pt), words)
    }
  ]
  #for given in session.instructions [
    == Instructions, as shown
    #block(sticky: true, small(given.note))
    #list(..given.lines)
  ]
  #for search in session.searches [
    #if search.proposals != () [
      == Proposed from the witness’s words
      #listing((1fr, 1fr, 1fr), ("Their words", "Mugbook proposed", "Decision"), search.proposals)
    ]
    == #search.title
    #if search.answers == () [None.] else {
      listing((2.2fr, 1fr, 1fr, 1.6fr), ("Question", "1 means", "5 means", "Answer"), search.answers)
    }
    #facts(search.facts)
  ]
  #for sheet in session.pages {
    let count = sheet.photos.len()
    block(breakable: count > 12, above: 1.4em)[
      == Session #number, page #sheet.number of photos
      #block(sticky: true, small(sheet.note))
      #grid(
        columns: if count in (6, 9) { (4.6cm,) * 3 } else { (1fr,) * 4 },
        gutter: 10pt,
        ..sheet.photos.map(each => block(breakable: false, photo(each))),
      )
    ]
  }
]

#pagebreak(weak: true)
= Every event, in order
#small[Numbers are positions in the department’s ledger. A gap is other work, or an entry in the access log.]
#{
  set text(8.5pt)
  listing((auto, auto, auto, 2.6cm, 1fr), ("Event", "When", "Session", "Who", "What happened"), report.timeline)
}

= Checking this pack
The pack’s ZIP file holds this report, the events above, each photo under its SHA-256 hash,
and a signed manifest. Obtain the department’s public key separately, and run
`mugbook verify_pack FILE --key KEY`. It needs no database, and fails if any byte was changed.
Frames, ranks, names and hashes beside the photos were added for this report. The witness saw only
the photos and their numbers, in this order, in rows that fitted their screen or sheet. A grey
outline stands for a photo that has since been sealed or expunged.
#facts(report.checkpoint)
