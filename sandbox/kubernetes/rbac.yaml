# The account that quire itself uses, and all that it needs. It cannot change a policy. Whoever makes pods can mount
# the secrets of their namespace, so keep none here.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: quire
  namespace: quire
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: quire
  namespace: quire
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, get, list, delete]
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [create]
  # Only for sidecars.
  - apiGroups: [""]
    resources: [pods/attach]
    verbs: [create]
  # Only for /shared.
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [create, list, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: quire
  namespace: quire
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: quire}
subjects:
  - {kind: ServiceAccount, name: quire, namespace: quire}
