import re

from tests.support.certificates import certificate
from tests.support.processes import refusal
from tests.support.remote import Campaign


def test_https_is_served_without_barring_a_return_to_http(laptop, tmp_path):
    cert, key = certificate(tmp_path)
    campaign = Campaign(laptop.start("--tls-cert", cert, "--tls-key", key).http)
    assert campaign.read("umpire", "seats")["seats"][0]["join_url"].startswith(f"{laptop.url}/join/")
    assert set(re.findall(r"\w+://", laptop.output())) == {"https://"}
    assert "Strict-Transport-Security" not in campaign.page("umpire").headers
    with laptop.http.stream(
        "GET",
        f"campaigns/{campaign.id}/stream",
        headers={"Authorization": f"Bearer {campaign.seats['umpire']['token']}"},
    ) as stream:
        assert next(line for line in stream.iter_lines() if line.startswith("id:")) == "id: 1"
    assert "It answers at https://" in laptop.run("watchkeeper", "doctor").stdout
    assert laptop.interrupt() == 0


def test_behind_a_proxy_browsers_are_still_held_to_https(live):
    assert (
        "Strict-Transport-Security" in live.http.get("health", headers={"X-Forwarded-Proto": "https"}).headers
    )


def test_a_wrong_certificate_or_key_stops_serve_with_one_line(laptop, tmp_path):
    cert, key = certificate(tmp_path)
    (tmp_path / "notes.txt").write_text("a shopping list")
    (tmp_path / "cr.pem").write_bytes(key.read_bytes().replace(b"\n", b"\r"))
    (tmp_path / "wide.pem").write_text(cert.read_text(), "utf-16")
    (tmp_path / "site.zip").write_bytes(b"PK\3\4-\r\1-\0-\0")
    for files, told in (
        (("site.zip", key), "is not a certificate"),
        ((cert, "cr.pem"), "The key cr.pem is saved as"),
        (("wide.pem", key), "The certificate wide.pem is saved as"),
        ((cert, None), "needs both"),
        ((None, key), "needs both"),
        (("gone.pem", key), "Cannot read the certificate gone.pem"),
        ((cert, tmp_path), "Cannot read the key"),
        ((key, cert), "is not a certificate"),
        ((cert, "notes.txt"), "is not a key"),
        ((cert, certificate(tmp_path, "other.test")[1]), "does not belong"),
        (certificate(tmp_path, "locked.test", passphrase=b"hunter2"), "has a passphrase"),
        (certificate(tmp_path, "old.test", days=(-9, -1)), "expired on"),
        (certificate(tmp_path, "early.test", days=(2, 9)), "date and time"),
    ):
        options = [
            f"{flag}={file}" for flag, file in zip(("--tls-cert", "--tls-key"), files, strict=True) if file
        ]
        assert told in refusal(laptop.run("watchkeeper", "serve", "--port", 0, *options))
    assert not (tmp_path / "data").exists()
