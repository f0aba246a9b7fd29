const bar = document.getElementById("progress");
const stage = document.getElementById("stage");

async function look() {
  const response = await fetch("../progress/", { headers: { "X-Poll": "1" } }).catch(() => null);
  if (response?.redirected) return location.reload();
  if (response?.ok) {
    const job = await response.json();
    if (job.state !== "running") return location.reload();
    if (job.total) {
      Object.assign(bar, { max: job.total, value: job.done });
      stage.textContent = `Importing ${job.stage}: ${job.done.toLocaleString()} of ${job.total.toLocaleString()}`;
    }
  }
  setTimeout(look, 700);
}
look();
