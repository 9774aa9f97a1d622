# All four papers' studies
defaults:
  - mm_wmvedl
  - imvo_dlids
  - dto_woa
  - eodrnn_id
