"""Results as the text that R prints. Importing this stage registers every printer."""

from rformula.printing import (
    addons,
    anova,
    classical,
    descriptions,
    diagnostics,
    generalized,
    htest,
    language,
    linear,
    selection,
    simulation,
    variance,
)
