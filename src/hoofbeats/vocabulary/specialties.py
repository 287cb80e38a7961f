"""Disciplines and disease categories, each defined by the concepts at the top of its part of the hierarchy."""

# A disease belongs to the first discipline that has one of its ancestors. Mechanism comes before organ, and
# organs that syndromes often touch in passing (skin, eye, bone) come late. Numbers are ICD-10-CM chapters.
DISCIPLINES = {
    "haematology": ("MONDO:0044881",),
    "oncology": ("MONDO:0005070", "ICD10CM:2"),
    "infectious diseases": ("MONDO:0005550", "ICD10CM:1"),
    "emergency medicine": ("MONDO:0021178", "MONDO:0029000", "ICD10CM:19", "ICD10CM:20"),
    "obstetrics and gynaecology": ("MONDO:0024575", "ICD10CM:15"),
    "rheumatology": ("MONDO:0005554", "MONDO:0018882"),
}
CATEGORIES: dict[str, tuple[str, ...]] = {}
