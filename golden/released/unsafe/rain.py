# %% [markdown]
# # Rainfall

# 1. SECTION: Functions from total() on
# 1.1 total()
# %%
def total(days):
    return sum(days)


# end of 1.1

# 1.3 driest()
def driest(days):
    return min(days)


# end of 1.3


# 1.2 wettest()
def wettest(days):
    return max(days)


# end of 1.2
# end of 1


# 2. SECTION: [markdown]
# %% [markdown]
# The mean comes next.

# 2.1 mean() [calls: 1.1]
# %%
def mean(days):
    return total(days) / len(days)


# end of 2.1
# end of 2
