"""Real pages in a real browser."""

HALL = "hall.test"  # Not localhost, so that pages get no more than a phone does over plain HTTP.
PHONE, LAPTOP = {"width": 390, "height": 844}, {"width": 1366, "height": 768}
_SLOW_LINK = """milliseconds => {
  const send = fetch;
  window.fetch = async (url, ...rest) => {
    if (`${url}`.includes("actions")) await new Promise((done) => setTimeout(done, milliseconds));
    return send(url, ...rest);
  };
}"""
PROGRAMS = {"chromium": ("chromium-headless-shell", "chromium", "chromium-browser"), "firefox": ("firefox",)}


def launch(playwright, kind, program):
    """It can reach nothing but this machine."""
    if kind == "firefox":  # An ordinary one, driven through WebDriver BiDi.
        only_ours = {"network.dns.forceResolve": "127.0.0.1", "network.proxy.type": 0}
        return playwright.firefox.launch(
            channel="moz-firefox", executable_path=program, firefox_user_prefs=only_ours
        )
    only_ours = f"--host-resolver-rules=MAP *{HALL} 127.0.0.1, MAP * ~NOTFOUND"
    return playwright.chromium.launch(
        executable_path=program,
        args=[only_ours, "--no-proxy-server", "--disable-gpu", "--ignore-certificate-errors"],
    )


class Browsers:
    """Each page is on a device of its own. Any console error, or request to another host, is a fault."""

    def __init__(self, browser, server, **device):
        self.device = device
        self.browser, self.url = browser, f"http://{HALL}:{server.port}"
        self.devices, self.faults, self.expected = [], [], []
        self.also, self.warned = (
            [],
            0,
        )  # Other servers of the test's own, and warnings against leaving a page.

    def open(self, path, viewport=PHONE):
        self.devices.append(device := self.browser.new_context(viewport=viewport, **self.device))
        page = device.new_page()
        page.on("console", lambda message: message.type == "error" and self._fault(message.text))
        page.on("pageerror", lambda error: self._fault(str(error)))
        page.on("dialog", self._asked)
        page.on(
            "request",
            lambda request: request.url.startswith((self.url, *self.also)) or self._fault(request.url),
        )
        page.goto(self.url + path)
        return page

    def seat(self, campaign, seat, viewport=PHONE):
        return self.open(f"/join/{campaign.seats[seat]['join_code']}", viewport)

    def sit(self, page, campaign, seat, path=""):
        """Gives a device that is already open another seat, and opens one of its pages."""
        cookie = {"name": f"seat.{campaign.id}.{seat}", "value": campaign.seats[seat]["token"]}
        page.context.add_cookies([{**cookie, "url": self.url}])
        page.goto(f"{self.url}/c/{campaign.id}/{seat}/{path}")

    def close(self):
        for device in self.devices:
            device.close()

    def _asked(self, dialog):
        if dialog.type != "beforeunload":
            return self._fault(f"a script ran: {dialog.message}")
        self.warned += 1
        return dialog.accept()

    def _fault(self, text):
        if not any(expected in text for expected in self.expected):
            self.faults.append(text)


def tap(page, *labels):
    for label in labels:
        page.locator("button, summary, a, label.pick").filter(has_text=label, visible=True).first.click()
        page.wait_for_load_state()  # Unlike a finger, `fill` would reach into a page that is still loading.


def throw(within, *faces):
    """Enters real dice in the one control that is on screen."""
    dice = within.locator("details.dice").filter(visible=True).last
    if dice.get_attribute("open") is None:
        dice.locator("summary").click()
    for face in faces:
        dice.get_by_label(f"A die shows {face}", exact=True).click()


def file(name, content):
    return {
        "name": name,
        "mimeType": "text/plain",
        "buffer": content if isinstance(content, bytes) else content.encode(),
    }


def hold(page, pattern):
    """A slow link: these requests wait until the function that this returns is called."""
    held = []
    page.route(pattern, lambda route: held.append(route))

    def release():
        while not held:
            page.wait_for_timeout(20)
        for route in held:
            route.continue_()
        page.unroute(pattern)

    return release


def slow_down(page, milliseconds=1500):
    page.evaluate(_SLOW_LINK, milliseconds)


def press(button):
    """As a finger does, whether or not the button is ready for it."""
    button.click(force=True)


def emptied(box):
    box.evaluate("box => { if (box.type === 'number') box.value = '' }")
    return box
