"""The certificate and key of `serve --tls-cert --tls-key`, checked before anything is served."""

import re
import ssl
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from watchkeeper.failure import Failure


class Certificate(NamedTuple):
    file: Path
    key: Path
    names: tuple[str, ...]  # The host names and addresses that it is for.


def checked(file: Path | None, key: Path | None) -> Certificate | None:
    if not (file and key):
        if file or key:
            raise Failure("HTTPS needs both --tls-cert and --tls-key. Give both, or neither for plain HTTP.")
        return None
    certificate = _read_certificate(file)
    _check_dates(file, certificate)
    try:
        private = load_pem_private_key(_read("key", key), password=None)
    except TypeError:
        raise Failure(
            f"The key {key} has a passphrase. Make a copy without: openssl pkey -in {key} -out open-key.pem"
        ) from None
    except (ValueError, UnsupportedAlgorithm):
        raise Failure(f"{key} is not a key. --tls-key takes a PEM file with PRIVATE KEY in it.") from None
    if private.public_key() != certificate.public_key():
        raise Failure(f"The key {key} does not belong to the certificate {file}. Use the two made together.")
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(file, key)
    except ssl.SSLError as error:
        reason = (error.reason or "it is damaged").replace("_", " ").lower()
        raise Failure(f"The certificate {file} cannot be used: {reason}. Get a new one.") from None
    return Certificate(file, key, _names(certificate))


def _read(what: str, file: Path) -> bytes:
    try:
        content = file.read_bytes()
    except OSError as error:
        raise Failure(f"Cannot read the {what} {file}: {error.strerror}.") from None
    if re.search(rb"-----\r[^\n]|(-\0){5}", content):  # OpenSSL reads neither.
        raise Failure(f"The {what} {file} is saved as UTF-16, or with CR line ends. Use the original file.")
    return content


def _read_certificate(file: Path) -> x509.Certificate:
    try:
        return x509.load_pem_x509_certificates(_read("certificate", file))[0]
    except ValueError:
        raise Failure(
            f"{file} is not a certificate. --tls-cert takes a PEM file with BEGIN CERTIFICATE in it."
        ) from None


def _check_dates(file: Path, certificate: x509.Certificate) -> None:
    now, first, last = datetime.now(UTC), certificate.not_valid_before_utc, certificate.not_valid_after_utc
    if now > last:
        raise Failure(
            f"The certificate {file} expired on {last:%Y-%m-%d}. "
            "Get a new one, or leave out --tls-cert and --tls-key."
        )
    if now < first:
        raise Failure(
            f"The certificate {file} is not valid until {first:%Y-%m-%d %H:%M} UTC. "
            "Check this computer's date and time."
        )


def _names(certificate: x509.Certificate) -> tuple[str, ...]:
    try:
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except x509.ExtensionNotFound:
        return ()
    hosts = (name.lower() for name in names.get_values_for_type(x509.DNSName))
    return *hosts, *map(str, names.get_values_for_type(x509.IPAddress))
