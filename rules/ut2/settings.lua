-- The eleven modules of UT² (Schrum, Karpov and Miikkulainen 2011, section II). The first whose When() holds runs.
order = "strict"
