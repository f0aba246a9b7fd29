// Standard input holds the photos, and then the report, which gives the span of each.
#let input = read("/stdin", encoding: none)
#let report = json(input.slice(int(sys.inputs.start)))
#let picture(sha256, ..options) = image(input.slice(..report.images.at(sha256)), ..options)
#let navy = rgb("#14304f")
#let quiet = rgb("#526070")
#let rule = 0.4pt + rgb("#c3ccd8")

#set text(font: ("Libertinus Serif", "DejaVu Sans Mono"), size: 10.5pt, hyphenate: false)
#set page(paper: sys.inputs.paper)
// A long unbroken string would run off the page, and so out of the record.
#show regex("\S{30,}"): it => it.text.clusters().chunks(8).map(part => box(part.join())).join()
