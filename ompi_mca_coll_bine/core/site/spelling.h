/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Folds UTF-8 characters that look alike. It ignores the locale, which may differ between ranks. */

#ifndef BINE_CORE_SITE_SPELLING_H
#define BINE_CORE_SITE_SPELLING_H

/* Turns Unicode's spaces into plain ones, and removes characters that have no width. */
void bine_spelling_plain_spaces(char *text);

/*
 * Reduces a name to an outline that its other spellings share. Repeated spaces become one; dashes,
 * quotes and full-width letters become ASCII; and every accented letter becomes "?".
 */
void bine_spelling_outline(char *name);

#endif
