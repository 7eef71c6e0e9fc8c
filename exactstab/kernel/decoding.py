"""From bytes to a certificate of a known kind and format."""

import msgspec

from exactstab.kernel.bound import BoundCertificate
from exactstab.kernel.certificate import FORMAT_1, LATEST_FORMAT, Certificate
from exactstab.kernel.classes.analysis import AnalysisCertificate
from exactstab.kernel.classes.hard import HardCertificate
from exactstab.kernel.classes.replicability import ReplicabilityCertificate
from exactstab.kernel.classes.witness import WitnessCertificate
from exactstab.kernel.classes.witness_check import WitnessCheckCertificate
from exactstab.kernel.errors import InputError
from exactstab.kernel.logic.big_o import OrderCertificate
from exactstab.kernel.logic.claim import ClaimCertificate, ConstantCertificate
from exactstab.kernel.logic.scripts import ScriptsCertificate

AnyCertificate = (
    AnalysisCertificate
    | WitnessCertificate
    | WitnessCheckCertificate
    | ReplicabilityCertificate
    | HardCertificate
    | ClaimCertificate
    | ConstantCertificate
    | OrderCertificate
    | ScriptsCertificate
    | BoundCertificate
)


class _Header(msgspec.Struct):
    format: int


def decode_certificate(data: bytes) -> Certificate:
    """Check the shape of a certificate. Nothing that it states is checked here."""
    try:
        version = msgspec.json.decode(data, type=_Header).format
        if not FORMAT_1 <= version <= LATEST_FORMAT:
            raise InputError(f"it has format {version}, and this exactstab reads formats {FORMAT_1} to {LATEST_FORMAT}")
        certificate: Certificate = msgspec.json.decode(data, type=AnyCertificate)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(str(error)) from None
    return certificate
