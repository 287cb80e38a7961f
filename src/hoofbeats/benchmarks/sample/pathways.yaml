# Invented and model-written. These show the format; they are no guide to care.
- id: chest-pain
  site: North
  context: A 61-year-old man who smokes and takes no medicines.
  steps:
    - name: diagnosis
      kind: diagnosis
      time: hour 0
      evidence:
        - Crushing chest pain for 50 minutes, with sweating.
        - The ECG shows 3 mm of ST elevation in II, III and aVF.
      question: What is the diagnosis?
      options: [Acute pericarditis, Inferior myocardial infarction, Pulmonary embolism, Oesophageal spasm]
      answer: Inferior myocardial infarction
    - name: first treatment
      time: hour 0
      evidence: A catheter laboratory is free on site.
      question: Your diagnosis is {{diagnosis}}. What should be done now?
      options: [Primary coronary intervention, Ibuprofen and colchicine, Heparin alone, A proton pump inhibitor]
      answer: A
      care_for:
        Acute pericarditis: B
        Inferior myocardial infarction: A
        Pulmonary embolism: C
        Oesophageal spasm: D
    - name: collapse
      time: day 4
      evidence:
        - Sudden breathlessness and a blood pressure of 78/50.
        - There is a new systolic murmur, and echocardiography shows a flail mitral leaflet.
      question: What is the definitive treatment?
      options: [Primary coronary intervention, Thrombolysis, Emergency mitral valve surgery, Pericardiocentesis]
      answer: C

- id: vomiting
  site: South
  context: A 19-year-old student, previously well.
  steps:
    - name: diagnosis
      kind: diagnosis
      time: hour 0
      evidence:
        - Two weeks of thirst and weight loss, and a day of vomiting and deep breathing.
        - Glucose 29 mmol/L, pH 7.08, blood ketones 6.1 mmol/L.
      question: What is the diagnosis?
      answer: Diabetic ketoacidosis
    - name: first treatment
      time: hour 1
      evidence: Saline is running. Potassium is 2.9 mmol/L.
      question: Your diagnosis is {{diagnosis}}. What comes next?
      options: [Start insulin at once, Give bicarbonate, Stop the fluids, Replace potassium before starting insulin]
      answer: D
    - name: falling glucose
      time: hour 7
      evidence: On insulin, glucose is 11 mmol/L, ketones 3.2 mmol/L and potassium 4.4 mmol/L.
      question: What comes next?
      options: [Stop insulin, Add dextrose and continue insulin, Replace potassium before starting insulin, Discharge]
      answer: B

- id: palpitations
  site: North
  guideline: local-2025
  context: A 66-year-old woman with treated hypertension and diabetes.
  steps:
    - name: diagnosis
      kind: diagnosis
      time: day 1
      evidence: Palpitations for a month. The ECG is irregularly irregular, with no P waves.
      question: What is the diagnosis?
      options: [Sinus arrhythmia, Atrial flutter, Atrial fibrillation, Ventricular ectopy]
      answer: C
    - name: prevention
      time: day 8
      evidence: Echocardiography shows normal valves. Kidney function is normal.
      question: Your diagnosis is {{diagnosis}}. How should a stroke be prevented?
      options: [Aspirin, Apixaban, Warfarin, No treatment]
      answer:
        local-2010: Warfarin
        local-2025: Apixaban
