# Ranks that keep the extremes apart, stretched where the classes part
