"""Disciplines and disease categories, each defined by the concepts at the top of its part of the hierarchy.

The tops are given by name, or as an ICD-10-CM chapter or block.
"""

Groups = tuple[tuple[str, tuple[str, ...]], ...]

# A disease belongs to the first discipline that has one of its ancestors. Mechanism comes before organ, and
# organs that syndromes often touch in passing (skin, eye, bone) come late. A discipline may come up twice.
DISCIPLINES: Groups = (
    ("haematology", ("hematopoietic and lymphoid cell neoplasm", "ICD10CM:C81-C96")),
    ("oncology", ("neoplasm", "ICD10CM:2")),
    ("infectious diseases", ("infectious disease", "osteomyelitis", "ICD10CM:1")),
    ("emergency medicine", ("injury", "poisoning", "heat stroke", "ICD10CM:19", "ICD10CM:20")),
    ("obstetrics and gynaecology", ("pregnancy disorder", "intrauterine fetal death", "ICD10CM:15")),
    ("rheumatology", ("rheumatic disorder", "vasculitis", "inflammatory myopathy", "ICD10CM:M30-M36")),
    ("endocrinology", ("diabetes mellitus", "adrenal gland disorder", "thyroid gland disorder")),
    ("clinical genetics", ("chromosomal disorder", "multiple congenital anomalies/dysmorphic syndrome")),
    ("metabolic medicine", ("inborn errors of metabolism", "mitochondrial disease", "ICD10CM:E70-E88")),
    ("neurology", ("cerebrovascular disorder", "dementia", "epilepsy", "muscular dystrophy", "ICD10CM:I60-I69")),
    ("ophthalmology", ("retinal vascular disorder",)),
    ("haematology", ("hematologic disorder",)),
    ("psychiatry", ("mental disorder", "ICD10CM:5")),
    ("nephrology and urology", ("urinary system disorder", "male reproductive system disorder", "ICD10CM:N00-N08")),
    ("gastroenterology", ("digestive system disorder",)),
    ("cardiology", ("heart disorder",)),
    ("otolaryngology", ("otorhinolaryngologic disease", "auditory system disorder", "ICD10CM:8")),
    ("respiratory medicine", ("respiratory system disorder", "ICD10CM:10")),
    ("obstetrics and gynaecology", ("female reproductive system disorder", "ICD10CM:N70-N77", "ICD10CM:N80-N98")),
    ("endocrinology", ("endocrine system disorder", "nutritional disorder", "ICD10CM:4")),
    ("ophthalmology", ("eye disorder", "ICD10CM:7")),
    ("neurology", ("nervous system disorder", "myopathy", "ICD10CM:6")),
    ("vascular medicine", ("vascular disorder", "ICD10CM:I70-I79", "ICD10CM:I80-I89")),
    ("cardiology", ("cardiovascular disorder", "ICD10CM:9")),
    ("dermatology", ("integumentary system disorder", "ICD10CM:12")),
    ("immunology", ("immune system disorder", "ICD10CM:D80-D89")),
    ("orthopaedics", ("musculoskeletal system disorder", "ICD10CM:13")),
    ("oral medicine", ("mouth disorder", "ICD10CM:K00-K14")),
    ("gastroenterology", ("ICD10CM:11",)),
    ("nephrology and urology", ("ICD10CM:14",)),
    ("haematology", ("ICD10CM:3",)),
    ("psychiatry", ("psychiatric disorder",)),
    ("metabolic medicine", ("metabolic disease",)),
    ("neonatology", ("ICD10CM:16",)),
    ("clinical genetics", ("hereditary disease", "disorder of development or morphogenesis", "ICD10CM:17")),
)

# A disease belongs to every category that has one of its ancestors. The Wilhelm Foundation's clusters come first.
CATEGORIES: Groups = (
    ("iem_lysosomal", ("inborn errors of metabolism", "lysosomal storage disease")),
    ("neuromuscular", ("neuromuscular disease", "myopathy")),
    ("connective_tissue", ("Ehlers-Danlos syndrome", "Loeys-Dietz syndrome", "Stickler syndrome",
        "pseudoxanthoma elasticum", "relapsing polychondritis",
        "Marfan and Marfan-related disorder", "osteogenesis imperfecta", "cutis laxa", "scleroderma",
        "mixed connective tissue disease", "lupus erythematosus", "Sjogren syndrome", "dermatomyositis")),
    ("autoimmune", ("autoimmune disease", "systemic lupus erythematosus", "ANCA-associated vasculitis")),
    ("mitochondrial", ("mitochondrial disease",)),
    ("genetic", ("disease of genetic or genomic mechanism",)),
    ("chromosomal", ("chromosomal disorder",)),
    ("developmental", ("disorder of development or morphogenesis", "ICD10CM:17")),
    ("neoplastic", ("neoplasm", "ICD10CM:2")),
    ("infectious", ("infectious disease", "ICD10CM:1")),
    ("immunodeficiency", ("inborn error of immunity", "immunodeficiency disease")),
    ("neurological", ("nervous system disorder", "ICD10CM:6")),
    ("cardiovascular", ("cardiovascular disorder", "ICD10CM:9")),
    ("respiratory", ("respiratory system disorder", "ICD10CM:10")),
    ("digestive", ("digestive system disorder", "ICD10CM:11")),
    ("renal", ("urinary system disorder",)),
    ("endocrine", ("endocrine system disorder",)),
    ("haematological", ("hematologic disorder",)),
    ("skeletal", ("skeletal system disorder",)),
    ("skin", ("integumentary system disorder", "ICD10CM:12")),
    ("eye", ("eye disorder", "ICD10CM:7")),
)  # fmt: skip
