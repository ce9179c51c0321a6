"""What course systems and teachers call the columns that say who a student is.

Each list has English, German, French, Spanish, Chinese and Japanese, in that order. They hold the
words of Moodle's language packs, and the usual ones of lists that people type.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


PERSON_COLUMNS: Mapping[str, Sequence[str]] = {
    "username": _names(
        """user, login, login id, sis login id, netid, Anmeldename, Benutzername,
        Nom d'utilisateur, Nombre de usuario, Usuario, 用户名, 账号, 帳號, ユーザ名, ユーザー名"""
    ),
    "email": _names(
        """mail, email address, E-Mail-Adresse, Adresse de courriel, Courriel, Adresse e-mail,
        Adresse mail, Dirección de correo, Dirección de correo electrónico, Dirección Email, Correo,
        Correo electrónico, 邮箱, 电子邮箱, 电子邮件, 电子邮件地址, Email地址, 電子郵件,
        電子郵件信箱, メールアドレス"""
    ),
    "student id": _names(
        """sis user id, id number, student number, sid, OrgDefinedId, ID-Nummer, Matrikelnummer,
        Matrikelnr, Numéro d'identification, Numéro d'étudiant, Numéro étudiant, Número de ID,
        Número de identificación, Matrícula, 学号, ID号, 學號, IDナンバー, 学籍番号"""
    ),
    "name": _names(
        """student, full name, student name, Vollständiger Name, Nom complet, Nombre completo,
        姓名, 全名, 氏名, フルネーム"""
    ),
    "first name": _names("given name, Vorname, Prénom, Nombre, Nombres, 名, 名字"),
    "last name": _names(
        """surname, family name, Nachname, Familienname, Nom de famille, Nom, Apellido,
        Apellido(s), 姓, 姓氏"""
    ),
}
GROUP_HEADINGS = _names(
    """group, groups, Gruppe, Gruppen, Groupe, Groupes, Grupo, Grupos, 小组, 分组, 组, 群組,
    グループ"""
)


def heading(text: str) -> str:
    """A name as it is compared: `E-mail Address` equals `email_address`, and `Prénom` `prenom`."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text).casefold())
