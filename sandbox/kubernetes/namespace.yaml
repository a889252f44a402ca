# Where quire's pods run. Give each tenant a namespace like this one.
apiVersion: v1
kind: Namespace
metadata:
  name: quire
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
# The pods' own account. It has no role and no token; add imagePullSecrets here for a private registry.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: quire-sandbox
  namespace: quire
automountServiceAccountToken: false
