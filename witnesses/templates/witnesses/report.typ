#set document(title: "Disclosure pack: " + report.title)
#set page(margin: (x: 2cm, y: 2.1cm), footer: footer[#report.title · Disclosure pack])

#let photo(each) = {
  set par(spacing: 0.6em, leading: 0.4em)
  framed(each)
  set text(9pt)
  par[*#each.place* #h(0.3em) #small(each.role) #h(1fr) #text(6.5pt, font: "DejaVu Sans Mono", fill: quiet, each.hash)]
  if each.mark != "" { par(text(fill: navy, weight: "bold", each.mark)) }
  if each.name != "" { par(each.name) }
}

#let photos(title, note, shown) = block(breakable: shown.len() > 12, above: 1.4em)[
  == #title
  #block(sticky: true, small(note))
  #grid(
    columns: if shown.len() in (6, 9) { (4.6cm,) * 3 } else { (1fr,) * 4 },
    gutter: 10pt,
    ..shown.map(each => block(breakable: false, photo(each))),
  )
]

#masthead("Disclosure pack: " + report.title)
#notice[
  This is the record of every description, mug-book viewing and lineup in the case, abandoned ones
  included. #only-a-lead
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
      quoted(words)
    }
  ]
  #for given in session.instructions { instructions(given) }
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
    photos([Session #number, page #sheet.number of photos], sheet.note, sheet.photos)
  }
  #if session.originals != () {
    let note = [The witness did not see these. #session.changes.join(" ")]
    photos([Session #number, the photos before they were changed], note, session.originals)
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
