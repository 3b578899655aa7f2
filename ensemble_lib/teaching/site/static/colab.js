// A notebook for Colab installs the wheel on this site and links to its pages, but the site's
// address is known only now.
for (const link of document.querySelectorAll("a.colab")) {
  link.hidden = false;
  link.addEventListener("click", async (event) => {
    event.preventDefault();
    const site = new URL("..", location).href;
    const notebook = (await (await fetch(link.href)).text()).replaceAll("SITE_ADDRESS/", () => site);
    Object.assign(document.createElement("a"), {
      href: URL.createObjectURL(new Blob([notebook], { type: "application/x-ipynb+json" })),
      download: decodeURIComponent(link.pathname.split("/").pop()),
    }).click();
  });
}
