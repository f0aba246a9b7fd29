#set document(title: report.title + ": key")
#set text(10pt)
#set page(margin: 1.8cm, footer: footer[#report.title · Key · #report.printed])
#set table(inset: (left: 0pt, right: 8pt, y: 3.2pt))

#masthead(report.title + ": key to the photos", size: 19pt)
#notice[
  *Keep this apart from the report.* Do not show it to any witness, or to an officer who may present
  a lineup in this case.
  #if report.is_lineup [A filler is not a suspect, and picking one is no lead.] else [
    It names only those whom the witness marked. #only-a-lead
  ]
]
#facts((("Case", report.case), ("Witness", report.witness)) + report.facts)

#if report.photos == () [#if report.is_lineup [No photo was shown.] else [The witness marked no one.]] else {
  set table(align: horizon)
  listing(
    (auto, 1.7cm, auto, 1.4fr, 1fr, 1fr),
    ("Photo", "", "Role", "Name", "Booking", "The witness"),
    report.photos.map(each => (
      strong(each.place),
      picture(each.image, width: 100%, alt: "Photo " + each.place),
      if each.role == "Suspect" { strong(each.role) } else { each.role },
      if each.note != "" { each.note } else { each.name },
      each.booking,
      each.mark,
    )),
  )
}
