// Draws what mugshots.images.framed will make of the form's values.
export function watchFraming() {
  const canvas = document.getElementById("window");
  const form = document.querySelector(".reframe form");
  const picture = Object.assign(new Image(), { src: canvas.dataset.source, onload: draw });

  function draw() {
    const [turns, zoom, across, down] = ["turns", "zoom", "across", "down"].map((name) => Number(form[name].value));
    const sides = [picture.width, picture.height];
    const [width, height] = turns % 2 ? sides.toReversed() : sides;
    const scale = zoom * Math.max(canvas.width / width, canvas.height / height);
    const pen = canvas.getContext("2d");
    pen.resetTransform();
    pen.translate((canvas.width - width * scale) * across, (canvas.height - height * scale) * down);
    pen.scale(scale, scale);
    pen.translate(width / 2, height / 2);
    pen.rotate((turns * Math.PI) / 2);
    pen.drawImage(picture, -picture.width / 2, -picture.height / 2);
  }
  form.oninput = draw;
}

// One that is folded away waits until it is opened, since its picture is large.
if (document.querySelector("#window:not(details *)")) watchFraming();
