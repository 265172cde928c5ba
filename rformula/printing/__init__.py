"""Results as the text that R prints. Importing this stage registers every printer."""

from rformula.printing import anova, descriptions, htest, language, linear
